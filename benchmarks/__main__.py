"""The table of speeds.

python -m benchmarks [JOB ...]     # all of them take about twenty minutes
"""

import sys
import tempfile
from pathlib import Path

from benchmarks import library, page, server, training

JOBS = {
    "verdict": page.verdict,
    "crowd": server.crowd,
    "map": page.settled_map,
    "start": server.start,
    "photos": library.photos,
    "evaluation": library.evaluation,
    "episodes": training.episodes,
    "accuracy": training.time_to_accuracy,
}

if __name__ == "__main__":
    print("| job | against | theirs | ours | ratio | target | note |\n" + "| --- " * 7 + "|")
    for name in sys.argv[1:] or JOBS:
        with tempfile.TemporaryDirectory() as scratch:
            for race in JOBS[name](Path(scratch)):
                print(race, flush=True)
