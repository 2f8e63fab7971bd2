import torch

from protonet.training.loop import Schedule, fit


def test_training_keeps_the_weights_that_validated_best():
    model, scores, seen = torch.nn.Linear(1, 1), iter([0.5, 0.9, 0.6]), []

    def validate():
        seen.append(model.bias.item())
        return next(scores)

    schedule = Schedule(30, lambda _: 0.1, weight_decay=0, seed=0, identity={})
    history = fit(model, lambda _: model.bias.sum(), schedule, validate)
    assert history.accuracies == [(10, 0.5), (20, 0.9), (30, 0.6)]
    assert len(set(seen)) == 3 and model.bias.item() == seen[1]
