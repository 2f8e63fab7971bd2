"""Where a query goes on the map. An outsider keeps away from every example."""

import numpy as np
from scipy.spatial import KDTree

from protonet.classifier.prototypes import Prediction
from protonet.explain.map import Map, Positions
from protonet.explain.tiles import Tiles

_STEPS = 48


def place_query(fitted: Map, tiles: Tiles | None, query: Prediction) -> Positions:
    """Either way it is nearest to its Euclidean winner's prototype.  -> (2,)

    t-SNE keeps only who is near whom, so it would nestle an outsider among its nearest examples,
    however far those are. An outsider gets the emptiest spot in view.
    """
    if not query.unfamiliar:
        return fitted.place(query.point)
    taken = fitted.positions
    low, high = taken.min(axis=0), taken.max(axis=0)
    if tiles:
        taken = np.vstack([taken, tiles.centres])
        low, high = np.add(tiles.view[:2], tiles.side / 2), np.add(tiles.view[2:], -tiles.side / 2)
    grid = np.stack(np.meshgrid(*np.linspace(low, high, _STEPS).T), axis=-1).reshape(-1, 2)
    gaps = np.linalg.norm(grid[:, None] - fitted.prototypes, axis=-1)
    winner = query.winner
    spots = grid[gaps[:, winner] < 0.92 * np.delete(gaps, winner, axis=1).min(axis=1)]
    # Where two prototypes coincide, no spot is nearer to one of them.
    spots = spots if len(spots) else grid
    return spots[KDTree(taken).query(spots)[0].argmax()]
