"""Exports a torch module to ONNX, and keeps the result in the user's cache."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pooch
import torch
from torch import Tensor, nn

from protonet.encoders.runtime import OnnxNetwork
from protonet.errors import ProtoNetError
from protonet.progress import progress_bar
from protonet.writing import write_atomically

_VERSION = 2
"""Part of each cached file's name. Raise it when a change here alters what is exported."""
_FLOAT_LAYERS = 4
"""A transformer's first block stays in float32. In int8, DINOv2's would move the embedding of a
picture on a white ground by half its length, which is five times as far as all the others do."""
_STEPS = 3  # loading, tracing and saving


def cached_network(name: str, export: Callable[[], bytes]) -> OnnxNetwork:
    """Opens the cached graph of this name, calling `export` if it is missing or damaged.

    Processes that start together each export, and each replaces the file in one step.
    """
    path = pooch.os_cache("protonet") / "encoders" / f"{name}-v{_VERSION}.onnx"
    with suppress(Exception):  # ONNX Runtime's errors have no base class of their own
        return OnnxNetwork(path)
    graph = export()
    with suppress(OSError, ProtoNetError):  # a read-only cache only costs an export at each start
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, graph)
    try:
        return OnnxNetwork(graph)
    except Exception as error:  # such as an operator that it lacks
        raise ProtoNetError("export_failed", name=name, cause=error) from error


def export_in_subprocess(
    name: str, build: Callable[[], nn.Module], side: int | tuple[int, int], int8: bool
) -> dict[str, bytes]:
    """Returns a module's graph in "float32", and in "int8" if asked. `build` must be picklable.

    Tracing patches `nn.Module` for the whole process, which would break other threads' work.
    `side` may also be a height and a width.
    """
    with TemporaryDirectory() as folder:
        job, log = Path(folder, "job"), Path(folder, "log")
        job.write_bytes(pickle.dumps((build, side, int8)))
        command = [sys.executable, "-P", "-m", __name__, str(job)]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        with (
            log.open("wb") as errors,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=env) as child,
        ):
            for _ in progress_bar(child.stdout, f"preparing {name}, once", total=_STEPS):
                pass
        if child.returncode:
            cause = log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise ProtoNetError("export_failed", name=name, cause=cause or child.returncode)
        return {path.stem: path.read_bytes() for path in Path(folder).glob("*.onnx")}


def trace(module: nn.Module, example: Tensor, optimize: bool = True) -> Any:
    """Returns the module as an `onnx.ModelProto` with one input, "image"."""
    options: dict[str, Any] = {"input_names": ["image"], "opset_version": 20, "optimize": optimize}
    program = torch.onnx.export(module.eval(), (example,), verbose=False, **options)
    assert program is not None
    return program.model_proto


def embedding_graph(graph: Path | bytes, weights: Mapping[str, np.ndarray] | None = None) -> Any:
    """Returns an `OnnxNetwork` as an `onnx.GraphProto` with its weights, and its first output."""
    import onnx  # `drawing` opens without it

    model = onnx.load_from_string(graph if isinstance(graph, bytes) else graph.read_bytes())
    kept = onnx.utils.Extractor(model).extract_model(["image"], [model.graph.output[0].name]).graph
    for weight in kept.initializer:
        if weights and weight.name in weights:
            weight.CopyFrom(onnx.numpy_helper.from_array(weights[weight.name], weight.name))
    clear_notes(kept)
    return kept


def clear_notes(graph: Any) -> None:
    """Clears the exporter's notes, which name the paths of the machine that it ran on."""
    values = (*graph.input, *graph.output, *graph.value_info, *graph.initializer)
    for part in (graph, *graph.node, *values):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")


def _run_job(job: Path) -> None:
    """Does the subprocess's part. It prints a line after each step."""
    from onnxruntime.quantization import quantize_dynamic

    build, side, int8 = pickle.loads(job.read_bytes())
    module = build()
    print(flush=True)
    model = trace(module, torch.zeros(1, 3, *np.broadcast_to(side, 2)))
    print(flush=True)
    job.with_name("float32.onnx").write_bytes(model.SerializeToString())
    if int8:
        weights = {weight.name for weight in model.graph.initializer}
        layers = [
            n.name for n in model.graph.node if n.op_type == "MatMul" and n.input[1] in weights
        ]
        quantize_dynamic(
            model,
            job.with_name("int8.onnx"),
            ["MatMul"],
            per_channel=True,
            reduce_range=True,  # 8-bit weights would saturate sums on x86 without VNNI
            nodes_to_exclude=layers[:_FLOAT_LAYERS],
        )
    print(flush=True)


if __name__ == "__main__":
    _run_job(Path(sys.argv[1]))
