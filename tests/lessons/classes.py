"""Classes such as a visitor brings to a lesson."""

import torch

from demo.lessons.sample_sets import letters
from protonet.classifier.prototypes import Support


def own_classes(sizes, unit=1.0, spread=1.0, **rules):
    """Clouds of these sizes. `unit` is the encoder's scale, and a `spread` of 0 makes copies."""
    labels = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
    noise = torch.randn(len(sizes) + len(labels), 16, generator=torch.Generator().manual_seed(0))
    embeddings = unit * (1 + noise[labels] + spread * noise[len(sizes) :])
    return Support.fit(embeddings, labels, letters().support.calibration, **rules)
