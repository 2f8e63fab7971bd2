"""Verdicts by class name, as the commands, `classify` and the HTTP API report them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from protonet.classifier.prototypes import Verdict
from protonet.encoders.encoder import Embedding, Encoder
from protonet.images.picture import Source

Result = dict[str, Any]


def named_verdict(verdict: Verdict, classes: Sequence[str]) -> Result:
    result = verdict.result()
    return {
        "label": classes[result["winner"]],
        "tied": [classes[label] for label in result["tied"]],
        "distances": dict(zip(classes, result["distances"], strict=True)),
        "probabilities": dict(zip(classes, result["probabilities"], strict=True)),
        "temperature": result["temperature"],
    }


def query_results(
    encoder: Encoder,
    queries: Sequence[Source],
    judge: Callable[[list[Embedding]], Iterable[Result]],
) -> list[Result]:
    """Returns each query's name, with what `judge` makes of it or why it cannot be read."""
    outcomes = encoder.try_embed(queries)
    judged = iter(judge([found for found in outcomes if isinstance(found, Embedding)]))
    return [
        {"query": str(query.name)}
        | (next(judged) if isinstance(found, Embedding) else {"error": str(found)})
        for query, found in zip(queries, outcomes, strict=True)
    ]
