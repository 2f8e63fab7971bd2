"""Records arithmetic on `Value`s as an ONNX graph, so that it can be written much like NumPy.

It takes milliseconds, where torch's exporter takes many seconds.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from onnx import GraphProto, ModelProto, ValueInfoProto, compose, helper, numpy_helper

OPSET = 20
"""The version of ONNX's operators, here and in every network."""

_recording = ContextVar[tuple[GraphProto, Iterator[int]]]("recording")
_RESULT_TYPES: dict[str, DTypeLike] = {
    **dict.fromkeys(["Less", "LessOrEqual", "Greater", "GreaterOrEqual", "Equal"], np.bool_),
    **dict.fromkeys(["Shape", "ArgMax"], np.int64),
}


def _operator(name: str) -> Callable[["Value", Any], "Value"]:
    return lambda first, second: _apply(name, first, second)


def _reflected(name: str) -> Callable[["Value", Any], "Value"]:
    return lambda second, first: _apply(name, first, second)


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor in the graph that is being recorded."""

    name: str
    dtype: np.dtype[Any]

    __array_ufunc__ = None  # makes NumPy leave `array * value` to this class
    __add__, __radd__ = _operator("Add"), _reflected("Add")
    __sub__, __rsub__ = _operator("Sub"), _reflected("Sub")
    __mul__, __rmul__ = _operator("Mul"), _reflected("Mul")
    __truediv__, __rtruediv__ = _operator("Div"), _reflected("Div")
    __matmul__, __rmatmul__ = _operator("MatMul"), _reflected("MatMul")
    __lt__, __le__ = _operator("Less"), _operator("LessOrEqual")
    __gt__, __ge__ = _operator("Greater"), _operator("GreaterOrEqual")
    __and__, __or__ = _operator("And"), _operator("Or")
    __getitem__ = _operator("Gather")

    def __invert__(self) -> "Value":
        return op.Not(self)

    def __floordiv__(self, other: Any) -> "Value":
        """Rounds down as Python does. ONNX divides integers towards zero."""
        divisor = other.to(np.float64) if isinstance(other, Value) else other
        return op.Floor(self.to(np.float64) / divisor).to(self.dtype)

    def to(self, dtype: DTypeLike) -> "Value":
        code = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        return Value(op.Cast(self, to=code).name, np.dtype(dtype))

    def max(self, *axes: int) -> "Value":
        return self._reduce("ReduceMax", axes)

    def min(self, *axes: int) -> "Value":
        return self._reduce("ReduceMin", axes)

    def sum(self, *axes: int) -> "Value":
        return self._reduce("ReduceSum", axes)

    def mean(self, *axes: int) -> "Value":
        return self._reduce("ReduceMean", axes)

    def any(self) -> "Value":
        return self.to(np.float32).max() > 0

    def unsqueeze(self, *axes: int) -> "Value":
        return op.Unsqueeze(self, list(axes))

    def _reduce(self, name: str, axes: Sequence[int]) -> "Value":
        return _apply(name, self, *([list(axes)] if axes else []), keepdims=0)


class _Operators:
    def __getattr__(self, name: str) -> Callable[..., Value]:
        return partial(_apply, name)


op = _Operators()
"""ONNX's operators by name, as in `op.Floor(value)`. Keyword arguments are their attributes."""


def _apply(name: str, *inputs: Any, **attributes: Any) -> Value:
    # A bare number takes the type of the value beside it. Gather's is an index.
    beside = [each.dtype for each in inputs if isinstance(each, Value) and name != "Gather"][-1:]
    values = [
        constant(each, *beside) if type(each) in (int, float) else constant(each) for each in inputs
    ]
    result = _new(_RESULT_TYPES.get(name, values[1 if name == "Where" else 0].dtype))
    _add_node(name, values, [result], **attributes)
    return result


def constant(array: Any, dtype: DTypeLike | None = None) -> Value:
    if isinstance(array, Value):
        return array
    array = np.asarray(array, dtype)
    value = _new(array.dtype)
    _add_node("Constant", [], [value], value=numpy_helper.from_array(array))
    return value


def stack(*values: Any) -> Value:
    return op.Concat(*(constant(value).unsqueeze(0) for value in values), axis=0)


def arange(stop: Value) -> Value:
    return op.Range(0, stop, 1)


def ranked(values: Value, rank: Value, largest: bool = False) -> Value:
    """Returns the smallest of the last axis if `rank` is 1, the next if it is 2, and so on."""
    first, places = _new(values.dtype), _new(np.int64)
    inputs = [values, rank.to(np.int64).unsqueeze(0)]
    _add_node("TopK", inputs, [first, places], largest=int(largest))
    return op.Gather(first, -1, axis=-1)


def choose(condition: Value, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
    """Computes only one of the two. A value that either makes cannot be used outside it."""
    branches: dict[str, GraphProto] = {}
    for name, compute in [("then_branch", then), ("else_branch", otherwise)]:
        with _graph() as branches[name]:
            result = op.Identity(compute())
            branches[name].output.append(_described(result))
    chosen = _new(result.dtype)
    _add_node("If", [condition], [chosen], **branches)
    return chosen


def repeat(times: Any, start: Value, step: Callable[[Value, Value], tuple[Value, Any]]) -> Value:
    """Runs `state, go_on = step(turn, state)` so many times, or until `go_on` is false."""
    turn, going = _new(np.int64), _new(np.bool_)
    state, result = _new(start.dtype), _new(start.dtype)
    with _graph() as body:
        body.input.extend([_described(turn, []), _described(going, []), _described(state)])
        following, go_on = step(turn, state)
        body.output.extend(_described(op.Identity(value)) for value in (go_on, following))
    _add_node("Loop", [constant(times), constant(True), start], [result], body=body)
    return result


def call(network: GraphProto, given: Value) -> Value:
    """Joins on a ready graph that has one input and one output, and returns that output."""
    graph, numbers = _recording.get()
    network = compose.add_prefix_graph(network, f"{next(numbers)}/", inplace=True)
    # With a fixed shape, the runtime optimises the network just as it does on its own.
    given = op.Reshape(
        given, [side.dim_value for side in network.input[0].type.tensor_type.shape.dim]
    )
    graph.node.append(helper.make_node("Identity", [given.name], [network.input[0].name]))
    graph.node.extend(network.node)
    graph.initializer.extend(network.initializer)
    graph.value_info.extend([network.input[0], *network.value_info])
    return Value(network.output[0].name, np.dtype(np.float32))


def record(
    function: Callable[[Value], Sequence[Value]], outputs: Mapping[str, Sequence[int] | None]
) -> ModelProto:
    """Returns the model of a function of "image". `outputs` has its results' names and shapes."""
    image = Value("image", np.dtype(np.uint8))
    with _graph(count()) as graph:
        graph.input.append(_described(image, ["height", "width", 3]))
        for (name, shape), value in zip(outputs.items(), function(image), strict=True):
            _add_node("Identity", [value], [named := Value(name, value.dtype)])
            graph.output.append(_described(named, shape))
    # The oldest format that has these operators opens in the most runtimes.
    return helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", OPSET)])


@contextmanager
def _graph(numbers: Iterator[int] | None = None) -> Iterator[GraphProto]:
    """Starts a graph. One inside another goes on with its numbers, as names must be unique."""
    graph, numbers = GraphProto(name="protonet"), numbers or _recording.get()[1]
    token = _recording.set((graph, numbers))
    try:
        yield graph
    finally:
        _recording.reset(token)


def _new(dtype: DTypeLike) -> Value:
    return Value(f"v{next(_recording.get()[1])}", np.dtype(dtype))


def _add_node(name: str, inputs: list[Value], outputs: list[Value], **attributes: Any) -> None:
    given, made = ([value.name for value in values] for values in (inputs, outputs))
    _recording.get()[0].node.append(helper.make_node(name, given, made, **attributes))


def _described(value: Value, shape: Sequence[int | str] | None = None) -> ValueInfoProto:
    code = helper.np_dtype_to_tensor_dtype(value.dtype)
    return helper.make_tensor_value_info(value.name, code, shape)
