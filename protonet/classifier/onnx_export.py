"""Writes a fitted classifier as one ONNX file."""

from collections.abc import Sequence

from protonet.classifier.prototypes import Prototypes
from protonet.encoders.encoder import Encoder


def export_classifier(encoder: Encoder, support: Prototypes, classes: Sequence[str]) -> bytes:
    """Returns an ONNX file that goes from a picture's pixels to both verdicts."""
    raise NotImplementedError
