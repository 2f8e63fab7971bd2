"""What the lessons send has the types that the page's JavaScript is checked against."""

from inspect import signature

import pytest
from pydantic import TypeAdapter

from demo.lessons.messages import LessonReply
from demo.lessons.registry import NAMES, LessonRequest, lesson, open_lesson
from demo.lessons.scene import Visitor
from demo.server.routes import json_response
from tests.lessons.classes import own_classes


def check(reply, declared):
    assert TypeAdapter(declared).validate_json(json_response(reply).body)


@pytest.mark.parametrize("name", NAMES)
def test_a_lessons_replies_have_their_declared_types(name):
    check(open_lesson(LessonRequest(lesson=name)), LessonReply)
    if samples := lesson(name).samples:
        check(samples(), signature(samples).return_annotation)
    for scene in lesson(name).scenes.values():
        for own in [None, own_classes([4, 4, 3])][: 1 + ("own" in scene.model_fields)]:
            check(scene().show(Visitor("student", own)), signature(scene.show).return_annotation)
