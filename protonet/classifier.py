"""The method as a scikit-learn estimator."""

from numbers import Real
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from protonet.errors import InputError
from protonet.method import METRICS, check_metric, class_means, log_probabilities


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
            raise InputError(f"temperature must be a number above 0, not {self.temperature!r}")
        support, names = validate_data(self, X, y, dtype=np.float64, order="C")
        # Whole numbers and strings are always labels; checking them warns of one-shot classes.
        if names.dtype.kind in "fO":
            check_classification_targets(names)
        self.classes_, labels = np.unique(names, return_inverse=True)
        self.prototypes_ = class_means(torch.tensor(support), torch.tensor(labels)).numpy()
        return self

    def distances(self, X: ArrayLike) -> NDArray[np.float64]:
        """From each query to each prototype, in the order of `classes_`.  (Q, D) -> (Q, K)"""
        check_is_fitted(self)
        queries = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return METRICS[self.metric](torch.tensor(queries), torch.tensor(self.prototypes_)).numpy()

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        nearest = self.distances(X).argmin(axis=1)
        return self.classes_[nearest]

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        distances = torch.from_numpy(self.distances(X))
        return log_probabilities(distances, self.temperature).exp().numpy()
