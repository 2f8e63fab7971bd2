"""The method as a scikit-learn estimator."""

from collections.abc import Iterator
from numbers import Real
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import Tensor

from protonet.errors import InputError
from protonet.method import METRICS, check_metric, class_means, log_probabilities

_DISTANCES_AT_ONCE = 2_000_000


class PrototypeClassifier(ClassifierMixin, BaseEstimator):
    """Gives each query the class whose mean is nearest.

    `metric` is "euclidean" (squared, as in the paper) or "cosine". `temperature` divides the
    distances before the softmax: 1 is the paper's, and `Encoder.temperature` is calibrated.

    >>> model = PrototypeClassifier().fit([[0, 0], [0, 2], [5, 5]], ["low", "low", "high"])
    >>> model.prototypes_.tolist(), model.predict([[1, 1]]).tolist()
    ([[5.0, 5.0], [0.0, 1.0]], ['low'])
    """

    classes_: NDArray[Any]
    prototypes_: NDArray[np.float64]

    def __init__(self, metric: str = "euclidean", temperature: float = 1.0) -> None:
        self.metric = metric
        self.temperature = temperature

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Embeddings (N, D) and their labels (N,). Classes may differ in size."""
        check_metric(self.metric)
        if not (isinstance(self.temperature, Real) and self.temperature > 0):
            raise InputError("bad_temperature", value=repr(self.temperature))
        support, names = validate_data(self, X, y, dtype=np.float64, order="C")
        # Whole numbers and strings are always labels; checking them warns of one-shot classes.
        if names.dtype.kind in "fO":
            check_classification_targets(names)
        self.classes_, labels = np.unique(names, return_inverse=True)
        self.prototypes_ = class_means(torch.tensor(support), torch.tensor(labels)).numpy()
        return self

    def distances(self, X: ArrayLike) -> NDArray[np.float64]:
        """From each query to each prototype, in the order of `classes_`.  (Q, D) -> (Q, K)"""
        return np.concatenate([distances.numpy() for distances in self._in_batches(X)])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        nearest = [k for distances in self._in_batches(X) for k in distances.argmin(1).tolist()]
        return self.classes_[nearest]

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        batches = (log_probabilities(d, self.temperature).exp() for d in self._in_batches(X))
        return np.concatenate([probabilities.numpy() for probabilities in batches])

    def _in_batches(self, X: ArrayLike) -> Iterator[Tensor]:
        """The distances of a few queries at a time, as all of them may not fit in memory."""
        check_is_fitted(self)
        queries = torch.tensor(validate_data(self, X, dtype=np.float64, order="C", reset=False))
        prototypes = torch.tensor(self.prototypes_)
        for batch in queries.split(max(1, _DISTANCES_AT_ONCE // len(prototypes))):
            yield METRICS[self.metric](batch, prototypes)
