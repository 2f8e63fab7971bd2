"""Runs a network on ONNX Runtime."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from torch import Tensor


class OnnxNetwork:
    """A network for one picture at a time, on one thread.  (1, C, H, W) -> (1, D)

    Pictures run side by side instead, which uses the cores better. It also means that a picture's
    embedding cannot depend on the others, as it would under a batch's shared int8 scales.
    """

    def __init__(
        self, graph: Path | bytes, weights: Mapping[str, np.ndarray] | None = None, threads: int = 1
    ) -> None:
        """`weights` fills in a graph that was saved without them."""
        self.graph, self.weights = graph, weights
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # A second thread sleeps while it waits, as a browser may need its core.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # These pools never shrink, and a process that forks could inherit their locks while held.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, (weights or {}).values()))
        if weights:
            options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    @cached_property
    def on_two_threads(self) -> "OnnxNetwork":
        """Gives the very same numbers sooner, for a picture that has none beside it."""
        return OnnxNetwork(self.graph, self.weights, threads=2)

    def __call__(self, image: Tensor) -> Tensor:
        return self.outputs(image)[0]

    def outputs(self, image: Tensor) -> list[Tensor]:
        """Returns the embedding, followed by whatever else the graph gives."""
        return list(map(torch.from_numpy, self._session.run(None, {"image": image.numpy()})))

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxNetwork, (self.graph, self.weights)
