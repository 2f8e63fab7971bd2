"""Encoders that this project trains, and the safetensors file that holds one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from protonet.encoders import networks, transforms
from protonet.encoders.calibration import Calibration
from protonet.encoders.encoder import Encoder
from protonet.encoders.runtime import OnnxNetwork
from protonet.encoders.transforms import Transform
from protonet.errors import InputError, check_version, first_problem
from protonet.locations import ASSETS
from protonet.writing import write_atomically

VERSION = 2
GRAPHS = ASSETS / "encoders" / "graphs"
"""Each architecture as an ONNX graph without weights, from `protonet reproduce graphs`."""


@dataclass(frozen=True)
class Architecture:
    transform: Transform
    build: Callable[[], nn.Module]


_grey_network = partial(networks.paper_network, channels=1)
_colour_network = partial(networks.paper_network, channels=3)

# Saved files name these, so changing an entry takes a new version and a migration.
ARCHITECTURES = {
    "lines": Architecture(transforms.ink_lines, networks.lines_network),
    "thin-lines": Architecture(transforms.thin_ink_lines, networks.lines_network),
    "twin-lines": Architecture(transforms.ink_lines, networks.twin_lines_network),
    "paper": Architecture(transforms.grey_page, _grey_network),
    "paper-lines": Architecture(transforms.small_ink_lines, _grey_network),
    "quick": Architecture(transforms.cropped_page, networks.quick_network),
    "colour": Architecture(partial(transforms.colours, side=48), _colour_network),
    "colour-middle": Architecture(partial(transforms.middle_colours, side=48), _colour_network),
}
_FROM_VERSION_1 = {"colour": "colour-middle", "lines": "thin-lines"}
"""Version 1's encoders keep the transforms that they were trained with."""


class _Version(BaseModel):
    version: int


class Description(_Version):
    """The JSON under "protonet" in the file's metadata."""

    architecture: str
    calibration: Annotated[Calibration, Field(min_length=1)]
    training: dict[str, Any]


def save_encoder(
    path: Path,
    architecture: str,
    network: nn.Module,
    calibration: Calibration,
    training: dict[str, Any],
) -> None:
    description = Description(
        version=VERSION, architecture=architecture, calibration=calibration, training=training
    )
    # Only the large tensors are saved in half precision, which batch statistics can overflow.
    weights = {
        name: (tensor.half() if tensor.ndim > 1 else tensor).cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    write_atomically(path, save(weights, {"protonet": description.model_dump_json()}))


def open_encoder(path: Path) -> Encoder:
    try:
        with safe_open(path, framework="pt") as file:
            description = _description((file.metadata() or {}).get("protonet", "{}"), path)
            weights = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
        architecture = ARCHITECTURES[description.architecture]
        state = _module(architecture, weights).state_dict()
    except (SafetensorError, OSError, KeyError, RuntimeError, ValidationError) as error:
        cause = first_problem(error) if isinstance(error, ValidationError) else repr(error)[:200]
        raise InputError("bad_encoder_file", name=path, cause=cause) from error
    arrays = {name: tensor.numpy() for name, tensor in state.items() if tensor.is_floating_point()}
    network = OnnxNetwork((GRAPHS / f"{description.architecture}.onnx").read_bytes(), arrays)
    module = partial(_module, architecture, weights)
    return Encoder(architecture.transform, network, module, calibration=description.calibration)


def _module(architecture: Architecture, weights: dict[str, Tensor]) -> nn.Module:
    module = architecture.build()
    module.load_state_dict(weights)
    return module.eval()


def _description(text: str, path: Path) -> Description:
    check_version(_Version.model_validate_json(text).version, VERSION, str(path))
    description = Description.model_validate_json(text)
    if description.version == 1:
        name = description.architecture
        description.architecture = _FROM_VERSION_1.get(name, name)
    return description
