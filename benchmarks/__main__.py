"""The table of speeds.

python -m benchmarks [JOB ...]     # all of them take about ten minutes
"""

import sys
import tempfile
from pathlib import Path

from benchmarks import library, page, training

JOBS = {
    "verdict": page.verdict,
    "crowd": page.crowd,
    "map": page.settled_map,
    "start": page.start,
    "photos": library.photos,
    "evaluation": library.evaluation,
    "episodes": training.episodes,
}

if __name__ == "__main__":
    print("| job | against | theirs | ours | ratio | note |\n" + "| --- " * 6 + "|")
    for name in sys.argv[1:] or JOBS:
        with tempfile.TemporaryDirectory() as scratch:
            for race in JOBS[name](Path(scratch)):
                print(race, flush=True)
