"""Verdicts by class name, as the commands, `classify` and the HTTP API report them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched, chain
from typing import Any

from protonet.classifier.prototypes import Prediction, Verdict
from protonet.encoders.encoder import Embedding, Encoder
from protonet.encoders.loading import map_pictures
from protonet.errors import InputError, Message
from protonet.images.picture import Picture, Source
from protonet.progress import progress_bar

Result = dict[str, Any]

BATCH = 500
"""How many queries' embeddings are in memory at a time."""


def named_verdict(verdict: Verdict, classes: Sequence[str]) -> Result:
    result = verdict.result()
    return {
        "label": classes[result["winner"]],
        "tied": [classes[label] for label in result["tied"]],
        "distances": dict(zip(classes, result["distances"], strict=True)),
        "probabilities": dict(zip(classes, result["probabilities"], strict=True)),
        "temperature": result["temperature"],
    }


def named_prediction(prediction: Prediction, classes: Sequence[str]) -> Result:
    named = {metric: named_verdict(v, classes) for metric, v in prediction.verdicts.items()}
    return {"unfamiliar": prediction.unfamiliar, **named}


def query_result(query: Source, outcome: Result | Message) -> Result:
    """Returns the query's name, with its verdicts or with why it cannot be read."""
    found = {"error": str(outcome)} if isinstance(outcome, Message) else outcome
    return {"query": str(query.name)} | found


def query_results(
    encoder: Encoder,
    queries: Sequence[Source],
    predict: Callable[[list[Embedding]], Iterable[Result]],
) -> list[Result]:
    outcomes = stream_predictions(encoder, queries, predict)
    return [query_result(*pair) for pair in zip(queries, outcomes, strict=True)]


def stream_predictions[Answer](
    encoder: Encoder,
    queries: Sequence[Source],
    predict: Callable[[list[Embedding]], Iterable[Answer]],
) -> Iterator[Answer | Message]:
    """Yields what `predict` makes of each query, or why the query cannot be read."""
    for batch in batched(stream_embeddings(encoder, queries), BATCH):
        answers = iter(predict([found for found in batch if isinstance(found, Embedding)]))
        yield from (next(answers) if isinstance(found, Embedding) else found for found in batch)


def stream_embeddings(encoder: Encoder, queries: Sequence[Source]) -> Iterator[Embedding | Message]:
    """Is `Encoder.try_embed` a batch at a time, so that any number of pictures fit in memory."""

    def embed(picture: Picture) -> Embedding:
        return Embedding(encoder.vector(picture), picture.kind)

    outcomes = chain.from_iterable(map_pictures(embed, part) for part in batched(queries, BATCH))
    for found in progress_bar(outcomes, "embedding", total=len(queries), unit=" pictures"):
        yield found.message if isinstance(found, InputError) else found
