"""`protonet train`: from classes of pictures to a calibrated encoder file."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from protonet.data.dataset import Dataset
from protonet.data.reading import load_data
from protonet.data.registry import DATA_SETS
from protonet.encoders.trained import save_encoder
from protonet.errors import InputError
from protonet.evaluation.calibration import calibrate
from protonet.evaluation.scoring import validation_shape
from protonet.images.kind import Kind
from protonet.training.curve import save_curve
from protonet.training.episodic import ImageTensors, Recipe, train
from protonet.training.hardware import Hardware
from protonet.training.loop import History


def training_and_validation(data: str, seed: int, way: int | None) -> tuple[Dataset, Dataset]:
    """A public set's own splits, or else a fifth of the classes held out."""
    name, _, split = data.partition(":")
    if not Path(data).exists() and name in DATA_SETS:
        splits = DATA_SETS[name].splits
        if split == "test":
            raise InputError("training_on_test", data=data)
        if "train" in splits and split in ("", "train"):
            return load_data(f"{name}:train"), load_data(f"{name}:val")
        if not split and "val" in splits:
            data = f"{name}:val"
    whole = load_data(data)
    names = [name for name, sources in whole.classes.items() if sources]
    if len(names) < 4:
        raise InputError("too_few_training_classes", data=data, found=len(names))
    count = max(2, min(len(names) // 5, len(names) - (way or 2)))
    if way and way > len(names) - count:
        raise InputError(
            "too_few_for_way",
            way=way,
            least=way + count,
            held_out=count,
            data=data,
            found=len(names),
        )
    held_out = {names[n] for n in np.random.default_rng(seed).permutation(len(names))[:count]}
    return (
        Dataset({n: whole.classes[n] for n in names if n not in held_out}, whole.skipped),
        Dataset({n: whole.classes[n] for n in names if n in held_out}),
    )


def train_encoder(
    recipe: Recipe,
    training: ImageTensors,
    validation: ImageTensors,
    kind: Kind,
    hardware: Hardware,
    out: Path,
) -> History:
    """Writes `out` and its learning curve; resumes from a checkpoint beside it."""
    if validation_shape(validation.labels, 1) is None:
        sizes = validation.labels.bincount().tolist()
        raise InputError("too_few_for_validation", sizes=sizes)
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    network, history = train(recipe, training, validation, hardware, checkpoint)
    calibration = {kind: calibrate([validation.embedded(network)])}
    save_encoder(out, recipe.network, network, calibration, asdict(recipe))
    save_curve(history, out)
    checkpoint.unlink()
    return history
