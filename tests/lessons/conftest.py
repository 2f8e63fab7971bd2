import pytest

from demo.lessons.registry import lesson
from demo.lessons.scene import Visitor


@pytest.fixture
def checked():
    """What the pictures show when a lesson's prediction is checked."""
    return lambda name: [scene.show(Visitor("student")) for scene in lesson(name).check]


@pytest.fixture
def show():
    return lambda scene, own=None: scene.show(Visitor("student", own))
