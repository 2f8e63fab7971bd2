"""A whole encoder as ONNX operators: the picture's kind, its transform, and the network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from onnx import GraphProto, TensorProto, helper, numpy_helper
from PIL.Image import Resampling
from safetensors.numpy import load_file
from torch.nn.functional import interpolate

from protonet.encoders import transforms
from protonet.encoders.encoder import Encoder
from protonet.encoders.export import cached_network, embedding_graph, export_in_subprocess
from protonet.encoders.networks import Darkness
from protonet.encoders.runtime import OnnxNetwork
from protonet.encoders.timm_models import PREFIX
from protonet.encoders.trained import GRAPHS
from protonet.errors import InputError
from protonet.images.kind import KIND_SIDE, KIND_WEIGHTS, KINDS
from protonet.images.lines import SIDE
from protonet.images.onnx_framing import (
    framed,
    longer_side,
    square_box,
    standardise,
    subject_on_plain_ground,
)
from protonet.images.onnx_graph import Value, call, choose, constant, op, stack
from protonet.images.onnx_lines import centre_lines, find_ink, redraw
from protonet.images.onnx_pillow import (
    Box,
    box_of,
    crop,
    crop_beyond,
    grey,
    resize,
    resize_with_gap,
    size_of,
)

KIND_GRAPH = GRAPHS / "kinds.onnx"

_MOST_ASPECT = 8


@dataclass
class GraphPicture:
    """Stands for a `Picture` in a graph."""

    image: Value
    on_plain_ground: Box
    kind: Value
    """Its index in `KINDS`."""
    blank: Value
    """Whether the library would refuse it. A transform that finds no ink also sets this."""

    def subject(self) -> Box:
        def ink_box() -> Box:
            ink = find_ink(self.image)
            return op.Where(ink.found, ink.box, self.on_plain_ground)

        return choose(self.is_drawing(), ink_box, lambda: self.on_plain_ground)

    def is_drawing(self) -> Value:
        return op.Equal(self.kind, KINDS.index("drawing"))


def open_pixels(pixels: Value) -> GraphPicture:
    """Takes bytes, at any size.  (H, W, 3)"""
    image = standardise(pixels)
    box = subject_on_plain_ground(image)
    small = resize_with_gap(framed(image, box), [KIND_SIDE] * 2, Resampling.BILINEAR)
    network = embedding_graph(KIND_GRAPH.read_bytes(), load_file(KIND_WEIGHTS))
    kind = op.ArgMax(call(network, small.to(np.float32))[0], keepdims=0)
    shades = image.to(np.float32)
    return GraphPicture(image, box, kind, ~(shades.min(1, 2) < shades.max(1, 2)).any())


def embed(encoder: Encoder, picture: GraphPicture, for_drawings: bool) -> Value:
    """Returns the embedding (D,). `for_drawings` says what the file will mostly be given."""
    if encoder.name.startswith(PREFIX) and not isinstance(encoder.network, OnnxNetwork):
        return _timm_embedding(encoder, picture)
    to_tensor = encoder.to_tensor
    bound = to_tensor if isinstance(to_tensor, partial) else partial(to_tensor)
    if bound.func not in _TRANSFORMS or not isinstance(encoder.network, OnnxNetwork | Darkness):
        raise InputError("encoder_not_exportable")
    image = _TRANSFORMS[bound.func](picture, **bound.keywords)
    if isinstance(encoder.network, Darkness):
        return 1 - op.Reshape(image, [-1])
    network = embedding_graph(encoder.network.graph, encoder.network.weights)
    if for_drawings and encoder.drawing_network:
        _stop_rounding_activations(network)
    return call(network, image)[0]


def _stop_rounding_activations(network: GraphProto) -> None:
    """Makes an int8 network compute in float32, with the same small weights.

    The library embeds drawings with float32 weights, which would triple the file.
    """
    one, nodes = numpy_helper.from_array(np.ones((), np.float32)), []
    for node in network.node:
        if node.op_type == "DynamicQuantizeLinear":
            rounded, scale, _zero = node.output
            nodes.append(helper.make_node("Identity", node.input, [rounded]))
            nodes.append(helper.make_node("Constant", [], [scale], value=one))
        elif node.op_type == "MatMulInteger":  # its weights are symmetric, so their zero is 0
            given, weights, floats = node.input[0], node.input[1], f"{node.output[0]}/weights"
            nodes.append(helper.make_node("Cast", [weights], [floats], to=TensorProto.FLOAT))
            nodes.append(helper.make_node("MatMul", [given, floats], node.output))
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    weights = [weight for weight in network.initializer if weight.name in used]
    for field in ("node", "initializer", "value_info"):
        network.ClearField(field)
    network.node.extend(nodes)
    network.initializer.extend(weights)


def _timm_embedding(encoder: Encoder, picture: GraphPicture) -> Value:
    """Exports the network once, as these run on torch and so have no ready graph."""
    import timm

    name = encoder.name.removeprefix(PREFIX)
    config = timm.data.resolve_data_config(pretrained_cfg=timm.get_pretrained_cfg(name).to_dict())
    export = partial(export_in_subprocess, name, encoder.module, config["input_size"][1:], False)
    network = cached_network(f"timm-{name}", lambda: export()["float32"])
    return call(embedding_graph(network.graph), _fractions(timm_input(picture.image, config)))[0]


def timm_input(image: Value, config: dict[str, Any]) -> Value:
    """Is timm's transform for evaluation, given its data config: a resize, and then the middle."""
    wanted, mode = np.array(config["input_size"][1:]), config["crop_mode"]
    larger = np.floor(wanted / config["crop_pct"])
    if mode == "center":  # enlarging all of a thin strip would take a gigabyte
        spare = op.Max(size_of(image) - _MOST_ASPECT * size_of(image).min(), 0) // 2
        image = crop(image, stack(spare, size_of(image) - spare))
    sides = size_of(image).to(np.float64)
    if mode == "squash":
        size = constant(larger)
    elif mode == "border":
        size = op.Max(op.Round(sides / (sides / larger).max()), 1)
    elif larger[0] == larger[1]:
        size = sides * larger // sides.min()
    else:
        size = op.Round(sides / (sides / larger).min())
    image = resize(image, size, Resampling[config["interpolation"].upper()])
    excess = (size - wanted.astype(float)) / 2
    corner = op.Where(excess < 0, op.Ceil(excess), op.Round(excess)).to(np.int64)
    border = np.array([[[round(255 * share)]] for share in config["mean"]], np.uint8)
    return crop_beyond(image, stack(corner, corner + wanted), border)


# Each of these mirrors its namesake in `transforms.py`.


def _ink_lines(picture: GraphPicture) -> Value:
    ink = find_ink(picture.image)
    picture.blank |= ~ink.found
    return redraw(centre_lines(ink.map))


def _small_ink_lines(picture: GraphPicture) -> Value:
    identity = torch.eye(SIDE)[None, None]
    shrink = interpolate(identity, (28, SIDE), mode="bilinear", antialias=True)[0, 0].numpy()
    return constant(shrink) @ _ink_lines(picture) @ shrink.T


def _grey_page(picture: GraphPicture) -> Value:
    return 1 - _fractions(resize(grey(picture.image), [28, 28], Resampling.LANCZOS))


def _cropped_page(picture: GraphPicture) -> Value:
    marks = 255 - grey(picture.image).to(np.float32)
    box = box_of(marks[0] > 127)
    centre, reach = (box[0] + box[1]) // 2, longer_side(box) * 5 // 9 + 1
    square = crop_beyond(marks.to(np.uint8), stack(centre - reach, centre + reach), 0)
    return _fractions(resize(square, [24, 24], Resampling.BILINEAR))


def _colours(picture: GraphPicture, side: int) -> Value:
    return _squeezed(framed(picture.image, picture.subject()), side)


def _colours_with_margins(picture: GraphPicture, side: int) -> Value:
    box = picture.subject()
    small = 2 * longer_side(square_box(box)) < size_of(picture.image).max()
    return _squeezed(framed(picture.image, op.Where(picture.is_drawing() | small, box, 0)), side)


def _middle_colours(picture: GraphPicture, side: int) -> Value:
    """Goes by the picture's kind, where the library has a rule for marks on paper."""
    image = framed(picture.image, op.Where(picture.is_drawing(), picture.subject(), 0))
    sides = size_of(image).to(np.float64)
    middle = stack(sides - sides.min(), sides + sides.min()) / 2
    return _fractions(resize(image, [side, side], Resampling.BICUBIC, middle))


def _squeezed(image: Value, side: int) -> Value:
    return _fractions(resize(image, [side, side], Resampling.BICUBIC))


def _fractions(image: Value) -> Value:
    return image.to(np.float32) / 255


_TRANSFORMS: dict[Callable[..., Any], Callable[..., Value]] = {
    transforms.ink_lines: _ink_lines,
    transforms.thin_ink_lines: _ink_lines,
    transforms.small_ink_lines: _small_ink_lines,
    transforms.grey_page: _grey_page,
    transforms.cropped_page: _cropped_page,
    transforms.colours: _colours,
    transforms.colours_with_margins: _colours_with_margins,
    transforms.middle_colours: _middle_colours,
}
