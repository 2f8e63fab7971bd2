"""Exports each trainable architecture to ONNX, without weights.

These graphs ship, so that `drawing` and trained encoders open at once, with nothing to export.
"""

from pathlib import Path

from onnx import TensorProto

from protonet.data import starters
from protonet.encoders.export import trace
from protonet.encoders.trained import ARCHITECTURES, GRAPHS
from protonet.experiments.workspace import Workspace
from protonet.writing import write_atomically


def run(workspace: Workspace) -> Path:
    picture = starters.load("doodles").sources()[0].open()
    for name, architecture in ARCHITECTURES.items():
        # Optimising would fold these random weights into the graph. ONNX Runtime does it later.
        model = trace(architecture.build(), architecture.transform(picture)[None], optimize=False)
        graph = model.graph
        for weight in graph.initializer:
            weight.ClearField("raw_data")
            weight.data_location = TensorProto.EXTERNAL
            weight.external_data.add(key="location", value="weights")
        # The exporter's notes name the paths of the machine that it ran on.
        del graph.value_info[:]
        for part in (model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
            part.ClearField("metadata_props")
        path = workspace.file(f"encoders/{GRAPHS.name}", f"{name}.onnx")
        write_atomically(path, model.SerializeToString())
    return path.parent
