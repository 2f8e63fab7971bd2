"""What the commands that embed pictures do first."""

from argparse import Namespace

from protonet.choosing import Choice
from protonet.cli.printing import tell, tell_skipped
from protonet.files.collection import Collection
from protonet.files.reading import pictures_in
from protonet.pictures.picture import Source
from protonet.task import Task

_LOOKS = {"drawing": "drawings", "graphic": "graphics", "photo": "photos"}
_WARNINGS = {
    "twice": "{example} is in both {classes[0]} and {classes[1]}. Remove it from one",
    "alike": "{classes[0]} and {classes[1]} look the same to this encoder. "
    "Try another with --encoder, or add examples that show how they differ",
    "mixed": "the examples mix drawings and photos ({example} is of the rarer sort), so a verdict "
    "may follow that more than the subject. Give every class the same sort of picture",
}


def open_task(collection: Collection, arguments: Namespace) -> Task:
    settings = arguments.normalise, arguments.unscaled, arguments.strictness
    task = Task.of(collection, arguments.encoder, *settings)
    tell_skipped(task.skipped)
    why = f" (auto: {_why(task.choice)})" if task.choice else ""
    tell(f"encoder: {task.encoder.name}{why}")
    return task


def open_for_queries(collection: Collection, arguments: Namespace) -> Task:
    """A project's own query may be one of its examples, which is then left out, as in the page."""
    task = open_task(collection, arguments)
    for warning in task.warnings():
        tell("warning: " + _WARNINGS[warning["about"]].format(**warning))
    return task if arguments.queries else task.without(collection.held_out)


def _why(choice: Choice) -> str:
    chosen, usual, right = choice.encoder, choice.usual, choice.right
    why = f"the examples look like {_LOOKS[choice.kind]}"
    if chosen != usual:
        why = (
            f"it tells these classes apart more clearly than {usual}; in a leave-one-out trial "
            f"it got {right[chosen]} of {choice.total}, and {usual} got {right[usual]}"
        )
    return "; ".join([why, *(f"{name} could not be downloaded" for name in choice.unavailable)])


def open_queries(collection: Collection, arguments: Namespace) -> list[Source]:
    named = [source for query in arguments.queries for source in pictures_in(query)]
    return named or ([collection.query] if collection.query else [])
