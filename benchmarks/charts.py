"""How often the map and the plane show the verdict, on Quick, Draw! test categories."""

import numpy as np
import torch
from matplotlib.path import Path as Outline

from protonet.classifier.prototypes import Prediction, Support
from protonet.classifier.task import Task
from protonet.data.public import quickdraw
from protonet.episodes import EpisodeSampler, EpisodeShape
from protonet.explain.map import fit_map
from protonet.explain.plane import decision_plane

EPISODES = 50


def main() -> None:
    pool = Task.fit(quickdraw.load("test").sample(40, 20)).support
    print("| shots | queries | map | plane |\n| --- | --- | --- | --- |")
    for shot in (1, 5):
        sampler, on_map, in_plane = EpisodeSampler(pool.labels, EpisodeShape(5, shot, 10)), [], []
        for episode in pool.examples[sampler.draw(np.random.default_rng(0), EPISODES)]:
            examples, queries = (part.flatten(0, 1) for part in sampler.split(episode))
            support = Support.fit(
                examples, torch.arange(5).repeat_interleave(shot), pool.calibration
            )
            fitted = fit_map(support)
            for query in queries:
                verdicts = support.verdicts(query[None])
                winners = tuple(int(verdict.winners) for verdict in verdicts.values())
                nearest = np.linalg.norm(fitted.prototypes - fitted.place(query), axis=1).argmin()
                on_map.append(nearest == winners[0])
                plane = decision_plane(Prediction(query, verdicts, False), support.prototypes)
                inside = [
                    r for r in plane.regions if Outline(r.corners).contains_point(plane.query)
                ]
                in_plane.append([(r.euclidean, r.cosine) for r in inside] == [winners])
        print(f"| {shot} | {len(on_map)} | {np.mean(on_map):.1%} | {np.mean(in_plane):.1%} |")


if __name__ == "__main__":
    main()
