"""`protonet train`: from classes of pictures to a calibrated encoder file."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from protonet.data.catalogue import DATA_SETS, load_data
from protonet.encoders.trained import save_encoder
from protonet.errors import InputError
from protonet.files.collection import Collection
from protonet.measuring.calibrating import calibrate
from protonet.measuring.evaluation import nearest_shape
from protonet.pictures.kind import Kind
from protonet.training.curve import save_curve
from protonet.training.episodic import Recipe, Sights, train
from protonet.training.hardware import Hardware
from protonet.training.loop import History


def training_and_validation(data: str, seed: int, way: int | None) -> tuple[Collection, Collection]:
    """A public set's own splits, or else a fifth of the classes held out."""
    name, _, split = data.partition(":")
    if not Path(data).exists() and name in DATA_SETS:
        splits = DATA_SETS[name].splits
        if split == "test":
            raise InputError(f"{data} is for testing: an encoder must not learn from it")
        if "train" in splits and split in ("", "train"):
            return load_data(f"{name}:train"), load_data(f"{name}:val")
        if not split and "val" in splits:
            data = f"{name}:val"
    whole = load_data(data)
    names = [name for name, sources in whole.classes.items() if sources]
    if len(names) < 4:
        raise InputError(
            f"training needs 4 classes at least, 2 to learn from and 2 to validate on; "
            f"{data} has {len(names)}"
        )
    count = max(2, min(len(names) // 5, len(names) - (way or 2)))
    if way and way > len(names) - count:
        raise InputError(
            f"{way}-way training needs {way + count} classes, as {count} are held out; "
            f"{data} has {len(names)}"
        )
    held_out = {names[n] for n in np.random.default_rng(seed).permutation(len(names))[:count]}
    return (
        Collection({n: whole.classes[n] for n in names if n not in held_out}, whole.skipped),
        Collection({n: whole.classes[n] for n in names if n in held_out}),
    )


def train_encoder(
    recipe: Recipe, training: Sights, validation: Sights, kind: Kind, hardware: Hardware, out: Path
) -> History:
    """Writes `out` and its learning curve; resumes from a checkpoint beside it."""
    if nearest_shape(validation.labels, 1) is None:
        sizes = validation.labels.bincount().tolist()
        raise InputError(
            f"validation needs 2 classes of 2 examples; the held-out ones have {sizes}"
        )
    checkpoint = out.with_name(f"{out.name}.checkpoint")
    network, history = train(recipe, training, validation, hardware, checkpoint)
    calibration = {kind: calibrate([validation.embedded(network)])}
    save_encoder(out, recipe.network, network, calibration, asdict(recipe))
    save_curve(history, out)
    checkpoint.unlink()
    return history
