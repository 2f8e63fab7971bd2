"""The peak memory of `classify` and `score`, on a few pictures and on ten times as many.

python -m benchmarks.streaming [FEW]     # 2000; it needs Linux
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks.serving import ROOT

JOBS = {
    "`classify --csv --sort-into`": ["classify", "--csv", "--sort-into", "sorted"],
    "`classify --json`": ["classify", "--json"],
    "`score`": ["score"],
}


def write_pictures(folder: Path, count: int) -> None:
    """Writes tiny pictures of noise, with a class for each colour channel."""
    rng = np.random.default_rng(count)
    for number in range(count):
        pixels = rng.integers(0, 128, (16, 16, 3), dtype=np.uint8)
        pixels[..., number % 3] += 127
        path = folder / ("red", "green", "blue")[number % 3] / f"{number}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(path)


def peak_megabytes(words: list[str], folder: str) -> float:
    process = subprocess.Popen(
        [sys.executable, "-m", "protonet", *words, "--encoder", "pixels"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"protonet {' '.join(words)} failed")
    return usage.ru_maxrss * 1024 / 1e6


def main(count: str = "2000") -> None:
    few, many = int(count), 10 * int(count)
    print(
        f"| command | {few:,} pictures | {many:,} | for each further one |\n" + "| --- " * 4 + "|"
    )
    with TemporaryDirectory() as scratch:
        for size in (15, few, many):
            write_pictures(Path(scratch, str(size)), size)
        for name, words in JOBS.items():
            low, high = (peak_megabytes([*words, "15", str(n)], scratch) for n in (few, many))
            each = 1000 * (high - low) / (many - few)
            print(f"| {name} | {low:.0f} MB | {high:.0f} MB | {each:.1f} kB |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
