"""Failures whose message is written for the user, and is shown as it stands."""

from pydantic import ValidationError


class ProtoNetError(Exception):
    """Something that the user can put right."""


class InputError(ProtoNetError, ValueError):
    """A picture, folder, file or setting that cannot be used."""


class LimitError(InputError):
    """Input past one of the limits in `protonet.limits`."""


class DownloadError(ProtoNetError):
    """Weights or public data that could not be fetched."""


def first_problem(error: ValidationError) -> str:
    """One line on what is wrong and where, without echoing the input."""
    problem = error.errors(include_input=False)[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{message} (at {place})" if place else message


def check_version(version: int, known: int, subject: str) -> None:
    """A stored format from a later release gets a message rather than a guess."""
    if version > known:
        raise InputError(
            f"{subject}: saved by a newer ProtoNet Playground (format {version}; "
            f"this one reads up to {known}). Update to open it"
        )
