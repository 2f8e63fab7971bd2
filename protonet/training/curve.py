"""A training run's learning curve, as a figure."""

import io
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from protonet.training.loop import History
from protonet.writing import write_atomically


def curve_path(out: Path) -> Path:
    return out.with_name(f"{out.stem}-curve.png")


def save_curve(history: History, out: Path) -> None:
    """Writes the figure beside the encoder `out`."""
    file = io.BytesIO()
    learning_curve(history).savefig(file, format="png", dpi=140)
    write_atomically(curve_path(out), file.getvalue())


def learning_curve(history: History) -> Figure:
    figure = Figure((9, 3.6), layout="constrained")
    losses, accuracies = figure.subplots(1, 2)
    window = max(1, len(history.losses) // 40)
    smooth = np.convolve(history.losses, np.ones(window) / window, "valid")
    losses.plot(np.arange(len(history.losses)) + 1, history.losses, color="C0", alpha=0.25)
    losses.plot(np.arange(len(smooth)) + (window + 1) / 2, smooth, color="C0")
    losses.set(title="Loss on training classes", xlabel="episodes")
    steps, scores = np.transpose(history.accuracies)
    accuracies.plot(steps, 100 * scores, "o-", color="C1")
    accuracies.set(title="Accuracy on held-out classes (%)", xlabel="episodes")
    return figure
