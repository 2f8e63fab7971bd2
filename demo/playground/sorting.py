"""The routes that test and sort many pictures."""

from ..server.classifiers import Classifiers
from ..server.routes import Endpoint


def endpoints(classifiers: Classifiers) -> dict[str, Endpoint]:
    return {}
