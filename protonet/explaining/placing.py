"""Where a query goes on the map. An outsider keeps away from every example."""

import numpy as np
from scipy.spatial import KDTree
from torch import Tensor

from protonet.explaining.map import Map, Positions
from protonet.explaining.tiles import Tiles
from protonet.method import squared_euclidean

_STEPS = 48


def place_query(fitted: Map, tiles: Tiles | None, query: Tensor, unfamiliar: bool) -> Positions:
    """Either way it is nearest to its Euclidean winner's prototype.  (D,) -> (2,)

    t-SNE keeps only who is near whom, so it would nestle an outsider among its nearest examples,
    however far those are. An outsider gets the emptiest spot in view.
    """
    if not unfamiliar:
        return fitted.place(query)
    taken = fitted.positions
    low, high = taken.min(axis=0), taken.max(axis=0)
    if tiles:
        taken = np.vstack([taken, tiles.centres])
        low, high = np.add(tiles.view[:2], tiles.side / 2), np.add(tiles.view[2:], -tiles.side / 2)
    grid = np.stack(np.meshgrid(*np.linspace(low, high, _STEPS).T), axis=-1).reshape(-1, 2)
    gaps = np.linalg.norm(grid[:, None] - fitted.prototypes, axis=-1)
    winner = int(squared_euclidean(query[None], fitted.support.prototypes).argmin())
    spots = grid[gaps[:, winner] < 0.92 * np.delete(gaps, winner, axis=1).min(axis=1)]
    # Where two prototypes coincide, no spot is nearer to one of them.
    spots = spots if len(spots) else grid
    return spots[KDTree(taken).query(spots)[0].argmax()]
