"""Packs an exported classifier with a script and a web page that run it, and its licences."""

import io
from collections.abc import Sequence
from zipfile import ZIP_DEFLATED, ZipFile

from protonet.classifier.onnx_export import export_classifier, public_name
from protonet.classifier.prototypes import Support
from protonet.encoders.encoder import Encoder
from protonet.encoders.registry import ENCODERS
from protonet.encoders.timm_models import PREFIX, TIMM_NAME
from protonet.locations import ASSETS

FOLDER = ASSETS / "export"

_APACHE = "apache-2.0"
_HUB_CREDITS = {
    "photo": ("DINOv2 ViT-S/14. Copyright (c) Meta Platforms, Inc. and affiliates", _APACHE),
    "resnet18": ("ResNet-18, trained on ImageNet. Copyright 2019 Ross Wightman", _APACHE),
}
"""Written out, as importing timm to ask it would take longer than the export."""


def export_zip(encoder: Encoder, support: Support, classes: Sequence[str]) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("model.onnx", export_classifier(encoder, support, classes))
        archive.writestr("classify.py", _text("classify.py.txt"))
        archive.writestr("index.html", _text("index.html"))
        archive.writestr("README.txt", _text("README.txt"))
        archive.writestr("LICENSES.txt", _licences(encoder))
    return packed.getvalue()


def _licences(encoder: Encoder) -> str:
    name, licence = public_name(encoder), ""
    entry = ENCODERS.get(encoder.name)
    if entry and not entry.hub:
        terms = "It is part of ProtoNet Playground, under the MIT licence below."
    elif entry or TIMM_NAME.fullmatch(name):
        repo = entry.hub.repo if entry and entry.hub else name
        credit, licence = _HUB_CREDITS.get(name) or _timm_credit(repo)
        terms = (
            f"{credit}.\nLicence: {licence}. Its terms are at https://huggingface.co/{repo}\n"
            "It was changed: converted to ONNX, without a classifier, and perhaps rounded to int8."
        )
    else:
        terms = "Its terms are up to whoever trained it, and may depend on the pictures it saw."
    ours = _text("LICENSES.txt").format(encoder=name, terms=terms)
    return ours + _text("Apache-2.0.txt") * (licence == _APACHE)


def _timm_credit(repo: str) -> tuple[str, str]:
    import timm

    licence = timm.get_pretrained_cfg(repo.removeprefix(PREFIX)).license or "not stated by timm"
    return "Pretrained weights from timm, by the authors whom the model's page names", licence


def _text(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")
