"""Evidence beside Captum's occlusion, and beside the time that a verdict takes.

python -m benchmarks.evidence [QUERIES [SPLIT]]     # 10 and test; val to tune on
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from captum.attr import Occlusion
from PIL import Image

from benchmarks.comparison import Comparison
from benchmarks.serving import Server, chromium_page
from protonet import load_encoder
from protonet.data.reading import load_data
from protonet.encoders.encoder import Embedding, Encoder
from protonet.experiments.evidence import Case, cases, removed
from protonet.explain.evidence import CELLS, Evidence, find_evidence
from protonet.explain.marks import erase_strongest, find_marks
from protonet.images.erasing import Eraser
from protonet.images.picture import Picture
from protonet.method import squared_euclidean

# Captum's window and stride, in the network's pixels. Its tutorial strides 1/28 of the picture.
TRIALS = [
    ("drawing", "quickdraw", 8, 2),
    ("drawing", "quickdraw", 8, 4),
    ("photo", "objects", 56, 28),
]

_UNTIL_MARKED = """() => new Promise(done => {
    const began = performance.now();
    document.querySelector("[data-testid=why]").click();
    const look = () => document.querySelector("#marks:not(.outdated) path")
        ? done(performance.now() - began) : requestAnimationFrame(look);
    look();
})"""


def cpu_timed[Result](job: Callable[[], Result]) -> tuple[float, Result]:
    began = time.process_time()
    result = job()
    return time.process_time() - began, result


def verdict(encoder: Encoder, case: Case) -> None:
    picture = Picture("", case.eraser.picture.image)
    case.margins["euclidean"].classifier.predict([Embedding(encoder.vector(picture), picture.kind)])


def ours(encoder: Encoder, case: Case) -> Evidence:
    """Does all that the page's "Why?" asks for, the trial erasure included."""
    eraser, margin = Eraser(Picture("", case.eraser.picture.image)), case.margins["euclidean"]
    evidence = find_evidence(encoder, eraser, margin)
    erase_strongest(encoder, eraser, margin, find_marks(evidence))
    return evidence


@torch.no_grad()
def occlusion(
    encoder: Encoder, module: torch.nn.Module, window: int, stride: int, case: Case
) -> np.ndarray:
    """Hides with the same ground as we do, in batches, under the same weights in torch."""
    margin, image = case.margins["euclidean"], encoder.to_tensor(case.eraser.picture)[None]
    pair = margin.classifier.prototypes[[margin.winner, margin.rival]].float()
    ground = torch.zeros_like(image)
    if len(image[0]) == 3:
        colour = np.asarray(case.eraser.ground.convert("RGB"))[0, 0] / 255
        ground += torch.tensor(colour).float()[:, None, None]
    found = Occlusion(
        lambda images: squared_euclidean(module(images), pair).diff()[:, 0]
    ).attribute(
        image,
        (len(image[0]), window, window),
        (len(image[0]), stride, stride),
        baselines=ground,
        perturbations_per_eval=16,
    )
    return np.asarray(Image.fromarray(found[0, 0].numpy()).resize((CELLS, CELLS)))


def beside_captum(_scratch: Path, queries: int = 10, split: str = "test") -> Iterator[Comparison]:
    """Times are CPU seconds for one query, on one thread."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    for name, data, window, stride in TRIALS:
        encoder, rows = load_encoder(name), []
        peer = partial(occlusion, encoder, encoder.module(), window, stride)
        for case in cases(load_data(f"{data}:{split}").sample(20, 10), encoder, queries):
            margin = case.margins["euclidean"]
            our_time, evidence = cpu_timed(partial(ours, encoder, case))
            their_time, values = cpu_timed(partial(peer, case))
            rankings = Evidence(values, evidence.box), evidence
            losses = [removed(encoder, case.eraser, margin, ranking) for ranking in rankings]
            verdict_time, _ = cpu_timed(partial(verdict, encoder, case))
            rows.append([their_time, our_time, verdict_time, *losses, margin.value])
        theirs, own, plain, their_loss, our_loss, whole = np.mean(rows, axis=0)
        note = (
            f"the top quarter removes {their_loss / whole:.0%} and {our_loss / whole:.0%} of the "
            f"margin; ours takes {own / plain:.1f}x a verdict's time"
        )
        against = f"Captum's occlusion, window {window}, stride {stride}"
        yield Comparison(f"evidence on a {name}", against, theirs, own, 10, note)
    torch.set_num_threads(threads)


def milliseconds_in_page(scratch: Path) -> float:
    """Returns the median time from a press of "Why?" to marks on the starter's drawing."""
    with Server(scratch) as server, chromium_page() as page:
        page.goto(server.url)
        page.wait_for_selector('[data-testid="verdict-euclidean"][aria-busy="false"]')
        times = []
        for _ in range(15):
            times.append(page.evaluate(_UNTIL_MARKED))
            page.get_by_test_id("why").click()
            page.wait_for_selector("#marks path", state="detached")
        return statistics.median(times)


def main(queries: str = "10", split: str = "test") -> None:
    with TemporaryDirectory() as scratch:
        print("| job | against | theirs | ours | ratio | target | note |\n" + "| --- " * 7 + "|")
        for comparison in beside_captum(Path(scratch), int(queries), split):
            print(comparison, flush=True)
        print(f'\nFrom "Why?" to marks on a drawing: {milliseconds_in_page(Path(scratch)):.0f} ms')


if __name__ == "__main__":
    main(*sys.argv[1:])
