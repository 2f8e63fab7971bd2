"""Writes a fitted classifier as one ONNX file, which goes from a picture's pixels to verdicts."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from onnx import helper

from protonet.classifier.prototypes import Prototypes, Support
from protonet.encoders.encoder import Encoder
from protonet.encoders.onnx_encoder import embed, open_pixels
from protonet.encoders.timm_models import TIMM_NAME
from protonet.images.kind import KINDS, overall_kind
from protonet.images.onnx_graph import Value, constant, op, record

_ABOUT = """A Prototypical Network, from ProtoNet Playground.
image: upright RGB pixels, uint8 (height, width, 3), at any size.
euclidean, cosine: each class's probability, in the order of the metadata's "classes".
unfamiliar: whether the picture is like none of the classes.
A drawing needs a plain background: photographed paper is not cleaned up."""


def export_classifier(encoder: Encoder, support: Support, classes: Sequence[str]) -> bytes:
    """Returns the file. It holds the prototypes, but none of the examples."""
    for_drawings = overall_kind(support.kinds) == "drawing"

    def classify(pixels: Value) -> list[Value]:
        picture = open_pixels(pixels)
        distances = _distances(embed(encoder, picture, for_drawings), support)
        probabilities = [_probabilities(distances[m], support, m) for m in ("euclidean", "cosine")]
        # A graph cannot refuse a blank picture as the library does, so it is "none of these".
        return [*probabilities, _unfamiliar(distances, picture.kind, support) | picture.blank]

    shape = [len(classes)]
    model = record(classify, {"euclidean": shape, "cosine": shape, "unfamiliar": []})
    model.producer_name, model.doc_string = "ProtoNet Playground", _ABOUT
    metadata = {
        "classes": json.dumps(list(classes)),
        "encoder": public_name(encoder),
        "calibrated": json.dumps(encoder.calibrated),
    }
    helper.set_model_props(model, metadata)
    return model.SerializeToString()


def public_name(encoder: Encoder) -> str:
    """Returns the encoder's name, without the folders of a trained one's file."""
    return encoder.name if TIMM_NAME.fullmatch(encoder.name) else Path(encoder.name).name


def _distances(embedding: Value, support: Prototypes) -> dict[str, Value]:
    """Is `method.METRICS`, for one query.  (D,) -> (K,)"""
    z, c = embedding.to(np.float64), constant(support.prototypes.float().numpy()).to(np.float64)
    if support.settings.normalise:
        z = z / op.Max(op.Sqrt((z * z).sum()), 1e-12)
    apart, lengths = z - c, op.Sqrt((z * z).sum() * (c * c).sum(1))
    return {
        "euclidean": (apart * apart).sum(1),
        "cosine": 1 - (z * c).sum(1) / op.Max(lengths, 1e-24),
    }


def _probabilities(distances: Value, support: Prototypes, metric: str) -> Value:
    fitted = support.fitted_temperature(metric, support.shots)
    temperature = 1.0 if support.settings.unscaled else fitted
    return op.Softmax(((distances.min() - distances) / temperature).to(np.float32))


def _unfamiliar(distances: dict[str, Value], kind: Value, support: Prototypes) -> Value:
    """Is `Prototypes.unfamiliar`."""
    if not support.settings.strictness:
        return constant(False)
    near = distances[support.calibration.far_metric] <= support.far.numpy()
    possible = constant([[each != foreign for foreign in support.foreign] for each in KINDS])
    return ~(near & possible[kind]).any()
