"""The routes that follow a live camera."""

from ..server.classifiers import Classifiers
from ..server.routes import Endpoint


def endpoints(classifiers: Classifiers) -> dict[str, Endpoint]:
    return {}
