"""Exports each trainable architecture, and the network that judges kinds, without weights.

These graphs ship, so that `drawing` and trained encoders open at once, with nothing to export.
"""

from pathlib import Path

from onnx import TensorProto
from torch import Tensor, nn

from protonet.data import starters
from protonet.encoders.export import clear_notes, trace
from protonet.encoders.onnx_encoder import KIND_GRAPH
from protonet.encoders.trained import ARCHITECTURES, GRAPHS
from protonet.experiments.workspace import Workspace
from protonet.images.kind import KindNetwork, kind_input
from protonet.writing import write_atomically


def run(workspace: Workspace) -> Path:
    picture = starters.load("doodles").sources()[0].open()
    networks = {name: (a.build(), a.transform(picture)) for name, a in ARCHITECTURES.items()}
    networks[KIND_GRAPH.stem] = KindNetwork(), kind_input(picture.image).float()
    for name, (module, image) in networks.items():
        path = workspace.file(f"encoders/{GRAPHS.name}", f"{name}.onnx")
        write_atomically(path, weightless_graph(module, image))
    return path.parent


def weightless_graph(module: nn.Module, image: Tensor) -> bytes:
    # Optimising would fold these random weights into the graph. ONNX Runtime does it later.
    model = trace(module, image[None], optimize=False)
    for weight in model.graph.initializer:
        weight.ClearField("raw_data")
        weight.data_location = TensorProto.EXTERNAL
        weight.external_data.add(key="location", value="weights")
    del model.graph.value_info[:]
    model.ClearField("metadata_props")
    clear_notes(model.graph)
    return model.SerializeToString()
