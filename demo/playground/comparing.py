"""The routes that compare the encoders on a person's own examples."""

from ..server.classifiers import Classifiers
from ..server.routes import Endpoint


def endpoints(classifiers: Classifiers) -> dict[str, Endpoint]:
    return {}
