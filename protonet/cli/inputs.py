"""Opens a command's support set and queries, and reports on them."""

from argparse import Namespace

from torch import Tensor

from protonet.classifier.selection import Choice
from protonet.classifier.task import Task
from protonet.cli.printing import print_message, print_skipped
from protonet.data.dataset import Dataset
from protonet.data.reading import pictures_in
from protonet.episodes import EpisodeShape, largest_shape
from protonet.images.picture import Source

_SETTINGS = ("normalise", "unscaled", "strictness", "perplexity")
_PLURALS = {"drawing": "drawings", "graphic": "graphics", "photo": "photos"}
_WARNINGS = {
    "twice": "{example} is in both {classes[0]} and {classes[1]}. Remove it from one",
    "misfiled": "{example} is in {classes[0]}, but looks more like {classes[1]}. "
    "Move it if it is misfiled",
    "alike": "{classes[0]} and {classes[1]} look the same to this encoder. "
    "Try another with --encoder, or add examples that show how they differ",
    "mixed": "the examples mix drawings and photos ({example} is of the rarer sort), so a verdict "
    "may follow that more than the subject. Give every class the same sort of picture",
}


def overrides(arguments: Namespace) -> dict[str, object]:
    """Returns the options that stand for settings."""
    return {name: value for name, value in vars(arguments).items() if name in _SETTINGS}


def open_task(dataset: Dataset, arguments: Namespace) -> Task:
    task = Task.fit(dataset, arguments.encoder, **overrides(arguments))
    print_skipped(task.skipped)
    why = f" (auto: {_why(task.choice)})" if task.choice else ""
    print_message(f"encoder: {task.encoder.name}{why}")
    if not task.encoder.calibrated:
        print_message('it is not calibrated: probabilities and "none of these" are estimates')
    return task


def open_for_queries(dataset: Dataset, arguments: Namespace) -> Task:
    """Opens the task, and leaves out a project's query if it is an example, as the page does."""
    task = open_task(dataset, arguments)
    print_warnings(task)
    return task if arguments.queries else task.without(dataset.held_out)


def print_warnings(task: Task) -> None:
    for warning in task.warnings():
        print_message("warning: " + _WARNINGS[warning["about"]].format(**warning))


def _why(choice: Choice) -> str:
    chosen, usual, right = choice.encoder, choice.usual, choice.right
    why = f"the examples look like {_PLURALS[choice.kind]}"
    if chosen != usual:
        why = (
            f"it tells these classes apart more clearly than {usual}; in a leave-one-out trial "
            f"it got {right[chosen]} of {choice.total}, and {usual} got {right[usual]}"
        )
    return "; ".join([why, *(f"{name} could not be downloaded" for name in choice.unavailable)])


def open_queries(dataset: Dataset, arguments: Namespace) -> list[Source]:
    named = [source for query in arguments.queries for source in pictures_in(query)]
    return named or ([dataset.query] if dataset.query else [])


def episode_shape(labels: Tensor, options: Namespace) -> EpisodeShape:
    asked = options.way, options.shot, options.queries
    return largest_shape(labels, *asked, options.most_way, options.most_queries)
