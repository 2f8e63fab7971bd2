"""What the commands that embed pictures do first."""

from argparse import Namespace

from protonet.cli.printing import tell, tell_skipped
from protonet.files.collection import Collection
from protonet.files.reading import pictures_in
from protonet.pictures.picture import Source
from protonet.task import Task


def open_task(collection: Collection, arguments: Namespace) -> Task:
    task = Task.of(collection, arguments.encoder, arguments.normalise, arguments.unscaled)
    tell_skipped(task.skipped)
    automatic = (arguments.encoder or task.settings.encoder) == "auto"
    why = f" (auto: the examples look like {task.encoder.name}s)" if automatic else ""
    tell(f"encoder: {task.encoder.name}{why}")
    return task


def open_queries(collection: Collection, arguments: Namespace) -> list[Source]:
    named = [source for query in arguments.queries for source in pictures_in(query)]
    return named or ([collection.query] if collection.query else [])
