"""What the commands that embed pictures do first."""

from argparse import Namespace

from protonet.classifier.selection import Choice
from protonet.classifier.task import Task
from protonet.cli.printing import print_message, print_skipped
from protonet.data.dataset import Dataset
from protonet.data.reading import pictures_in
from protonet.images.picture import Source

_LOOKS = {"drawing": "drawings", "graphic": "graphics", "photo": "photos"}
_WARNINGS = {
    "twice": "{example} is in both {classes[0]} and {classes[1]}. Remove it from one",
    "alike": "{classes[0]} and {classes[1]} look the same to this encoder. "
    "Try another with --encoder, or add examples that show how they differ",
    "mixed": "the examples mix drawings and photos ({example} is of the rarer sort), so a verdict "
    "may follow that more than the subject. Give every class the same sort of picture",
}


def open_task(dataset: Dataset, arguments: Namespace) -> Task:
    settings = arguments.normalise, arguments.unscaled, arguments.strictness
    task = Task.fit(dataset, arguments.encoder, *settings)
    print_skipped(task.skipped)
    why = f" (auto: {_why(task.choice)})" if task.choice else ""
    print_message(f"encoder: {task.encoder.name}{why}")
    return task


def open_for_queries(dataset: Dataset, arguments: Namespace) -> Task:
    """A project's own query may be one of its examples, which is then left out, as in the page."""
    task = open_task(dataset, arguments)
    for warning in task.warnings():
        print_message("warning: " + _WARNINGS[warning["about"]].format(**warning))
    return task if arguments.queries else task.without(dataset.held_out)


def _why(choice: Choice) -> str:
    chosen, usual, right = choice.encoder, choice.usual, choice.right
    why = f"the examples look like {_LOOKS[choice.kind]}"
    if chosen != usual:
        why = (
            f"it tells these classes apart more clearly than {usual}; in a leave-one-out trial "
            f"it got {right[chosen]} of {choice.total}, and {usual} got {right[usual]}"
        )
    return "; ".join([why, *(f"{name} could not be downloaded" for name in choice.unavailable)])


def open_queries(dataset: Dataset, arguments: Namespace) -> list[Source]:
    named = [source for query in arguments.queries for source in pictures_in(query)]
    return named or ([dataset.query] if dataset.query else [])
