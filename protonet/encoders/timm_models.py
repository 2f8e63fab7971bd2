"""Any pretrained model of timm, as the encoder `timm/NAME`.

It runs on torch as timm builds it, since not every model can be exported to ONNX Runtime.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from urllib.parse import urlsplit

import torch
from PIL import Image
from torch import Tensor, nn

from protonet.download_errors import download_error
from protonet.encoders.encoder import Encoder
from protonet.encoders.estimated_calibration import estimate_calibration
from protonet.encoders.hub import bound_hub_timeout
from protonet.errors import InputError, ProtoNetError
from protonet.images.picture import Picture

PREFIX = "timm/"
TIMM_NAME = re.compile(rf"{PREFIX}\w[\w.-]{{0,127}}", re.ASCII)
"""It cannot be a path or another repository, which timm would also take for a name."""

_MOST_ASPECT = 8


def full_name(name: str) -> str:
    """Adds the tag of the default weights, which a later release of timm may change."""
    import timm  # it takes seconds, so only these encoders wait for it

    wanted, models = name.removeprefix(PREFIX), timm.list_pretrained()
    architectures = {model.partition(".")[0] for model in models}
    if wanted in architectures:
        wanted = ".".join(filter(None, [wanted, timm.get_pretrained_cfg_value(wanted, "tag")]))
    if wanted in models:
        return PREFIX + wanted
    choices = models if "." in wanted else architectures
    similar = get_close_matches(wanted[:200].lower(), choices, cutoff=0)
    names = ", ".join(PREFIX + model for model in similar)
    raise InputError("unknown_timm_model", name=repr(wanted), similar=names)


def timm_encoder(name: str) -> Encoder:
    """Takes a `full_name`, and downloads the weights if they are not on disk."""
    import timm

    module = _module(name).requires_grad_(False)
    config = timm.data.resolve_model_data_config(module[1])
    resize = timm.data.create_transform(**config, normalize=False)
    to_tensor = partial(_as_timm_does, resize, config["crop_mode"] == "center")
    encoder = Encoder(to_tensor, module, partial(_module, name), name, calibrated=False)
    return replace(encoder, calibration=estimate_calibration(encoder))


def _module(name: str) -> nn.Sequential:
    import timm
    from torchvision.transforms.v2 import Normalize

    bound_hub_timeout()
    wanted = name.removeprefix(PREFIX)
    try:
        # Building a model draws its first weights, which would move the caller's random numbers.
        with torch.random.fork_rng(devices=[]):
            model = timm.create_model(wanted, pretrained=True, num_classes=0)
    except OSError as error:
        source = partial(timm.get_pretrained_cfg_value, wanted)
        host = "huggingface.co" if source("hf_hub_id") else urlsplit(str(source("url"))).netloc
        raise download_error(error, name, host) from error
    except Exception as error:  # such as damaged weights, or too little memory
        raise ProtoNetError("timm_model_failed", name=name, cause=repr(error)[:300]) from error
    config = timm.data.resolve_model_data_config(model)
    return nn.Sequential(Normalize(config["mean"], config["std"]), model, nn.Flatten()).eval()


def _as_timm_does(
    resize: Callable[[Image.Image], Tensor], keeps_middle: bool, picture: Picture
) -> Tensor:
    image = picture.image.convert("RGB")
    if keeps_middle:
        # timm enlarges before it cuts out the middle, which for a thin strip takes a gigabyte.
        width, height = image.size
        x, y = (max(0, side - _MOST_ASPECT * min(image.size)) // 2 for side in image.size)
        image = image.crop((x, y, width - x, height - y))
    return resize(image) / 255
