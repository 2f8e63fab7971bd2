"""Prints the page's requests and replies as JSON Schema, from which .ci/run makes api.d.ts."""

import json
from collections.abc import Iterator
from inspect import signature
from typing import Any, get_args, get_origin

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from demo.backend import endpoints
from demo.classroom.rooms import Rooms
from demo.lessons.registry import NAMES, lesson
from demo.server.classifiers import Classifiers
from demo.server.encoders import Encoders
from demo.server.replies import ErrorReply
from demo.setup import Setup

BLOB = {"tsType": "Blob"}


class ForTypeScript(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A reply has every field of a model, also those with defaults."""
        is_sent = self.mode == "serialization" and field["type"] != "typed-dict-field"
        return is_sent or super().field_is_required(field, total)

    def tuple_schema(self, schema: Any) -> dict[str, Any]:
        """A tuple of one type is an array, as the page's points are."""
        found = super().tuple_schema(schema)
        first, *others = found.get("prefixItems", [found.get("items")])
        alike = all(other.get("type") == first.get("type") for other in others)
        return {"type": "array", "items": first} if alike else found


def api_schema() -> dict[str, Any]:
    wanted: list[tuple[int, JsonSchemaMode, TypeAdapter]] = []
    slots: list[dict[str, Any]] = []

    def typed(annotation: Any, mode: JsonSchemaMode = "serialization") -> dict[str, Any]:
        """Returns a schema that is filled in below, once the types' shared names are known."""
        if annotation is bytes:
            return BLOB
        if get_origin(annotation) is Iterator:
            return {"type": "array", "items": typed(get_args(annotation)[0])}
        wanted.append((len(slots), mode, TypeAdapter(annotation)))
        slots.append({})
        return slots[-1]

    def record(title: str, fields: dict[str, Any]) -> dict[str, Any]:
        return {"type": "object", "properties": fields, "required": list(fields), "title": title}

    classifiers = Classifiers(Encoders())
    routes, scenes, samples = dict[str, Any](), dict[str, Any](), dict[str, Any]()
    for name, endpoint in endpoints(classifiers, Rooms(classifiers)).items():
        request = endpoint.signature.parameters.get("request")
        asked = typed(request.annotation, "validation") if request else BLOB
        routes[name] = record(
            "", {"request": asked, "reply": typed(endpoint.signature.return_annotation)}
        )
    for name in NAMES:
        for title, scene in lesson(name).scenes.items():
            reply = typed(signature(scene.show).return_annotation)
            scenes[f"{name}/{title}"] = record("", {"state": typed(scene), "reply": reply})
        if make := lesson(name).samples:
            samples[name] = typed(signature(make).return_annotation)
    tables: dict[str, dict[str, Any]] = {"Routes": routes, "Scenes": scenes, "Samples": samples}
    parts = {title.lower(): record(title, fields) for title, fields in tables.items()}
    api = record("Api", parts | {"setup": typed(Setup), "error": typed(ErrorReply)})
    schemas, definitions = TypeAdapter.json_schemas(wanted, schema_generator=ForTypeScript)
    for (slot, _), schema in schemas.items():
        slots[slot].update(schema)
    return api | definitions


if __name__ == "__main__":
    print(json.dumps(api_schema()))
