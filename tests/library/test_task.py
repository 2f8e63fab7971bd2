from protonet.classifier.task import Task
from protonet.data.dataset import Dataset
from protonet.images.inputs import as_source
from protonet.images.picture import Source
from tests.making import CROSS, SQUARE, UP

ARROW, PLUS, BOX = (Source.of_strokes("drawn", strokes) for strokes in (UP, CROSS, SQUARE))


def test_a_class_keeps_its_only_example_when_that_is_the_query():
    task = Task.fit(Dataset({"arrow": [ARROW], "other": [PLUS, BOX]}))
    assert task.without(ARROW).support.shots == [1, 2]
    assert task.without(PLUS).support.shots == [1, 1]


def test_a_class_with_nothing_readable_does_not_shift_the_others_names():
    task = Task.fit(Dataset({"arrow": [ARROW], "broken": [as_source(b"")], "box": [BOX]}))
    [result] = task.report([BOX])["results"]
    assert (task.classes, result["euclidean"]["label"]) == (["arrow", "box"], "box")
    assert task.skipped[-1] == "broken: a class with no pictures"
