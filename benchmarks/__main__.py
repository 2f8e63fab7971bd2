"""The table of speeds.

python -m benchmarks [JOB ...]     # all of them take twenty minutes to an hour
"""

import os
import sys
import tempfile
from pathlib import Path

import torch

from benchmarks import evidence, library, page, server, training, visit

JOBS = {
    "verdict": page.verdict,
    "visit": visit.first_visit,
    "crowd": server.crowd,
    "photo-crowd": server.photo_crowd,
    "map": page.settled_map,
    "start": server.start,
    "photos": library.photos,
    "evidence": evidence.beside_captum,
    "evaluation": library.evaluation,
    "episodes": training.episodes,
    "accuracy": training.time_to_accuracy,
}

if __name__ == "__main__":
    processor = torch.cpu.get_capabilities()["cpu_name"]
    print(f"{processor}, {torch.backends.cpu.get_cpu_capability()}, {os.cpu_count()} cores\n")
    print("| job | against | theirs | ours | ratio | target | note |\n" + "| --- " * 7 + "|")
    for name in sys.argv[1:] or JOBS:
        with tempfile.TemporaryDirectory() as scratch:
            for comparison in JOBS[name](Path(scratch)):
                print(comparison, flush=True)
