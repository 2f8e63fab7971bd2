"""Every command's arguments. Each command runs from the module of its name."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from protonet.data.registry import DATA_SETS

_CLASSES = "a folder with a sub-folder per class, a zip of one, a project file, or a named set"
_NAMED = "Named sets, as NAME or NAME:SPLIT: " + "; ".join(
    f"{name} ({', '.join(entry.splits)}{', or categories, as cat,dog' * entry.takes_categories})"
    for name, entry in DATA_SETS.items()
)
EXPERIMENTS = (
    "encoder", "graphs", "kinds", "calibration", "comparison", "outsiders", "omniglot", "ablation",
    "shots", "zero-shot", "birds", "evidence",
)  # fmt: skip


def parse(words: Sequence[str]) -> Namespace:
    top = ArgumentParser(prog="protonet", description="Try Prototypical Networks on your pictures.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, purpose, add_arguments in [
        ("app", "serve the playground", _app),
        ("fetch", "download every encoder and example set, for a room with no internet", _fetch),
        ("deploy", "upload this checkout to a Hugging Face Space", _deploy),
        ("classify", "give each query's Euclidean and cosine verdicts", _classify),
        ("score", "measure accuracy on test pictures, or on each example left out", _score),
        ("map", "draw the t-SNE map, and the decision plane", _map),
        ("explain", "show what in a picture, and which examples, decide its verdict", _explain),
        ("export", "write the classifier as one ONNX file", _export),
        ("evaluate", "measure both metrics over seeded episodes", _evaluate),
        ("train", "train an encoder with the paper's Algorithm 1", _train),
        ("zero-shot", "recognise classes from their attributes, with no example", _zero_shot),
        ("reproduce", "rebuild the shipped encoder or a table of results", _reproduce),
    ]:
        add_arguments(commands.add_parser(name, help=purpose, description=purpose))
    if not words or words[0] not in commands.choices or "--" in words:
        return top.parse_args(words)
    # Only a command's own parser lets an option stand between SUPPORT and QUERY.
    return commands.choices[words[0]].parse_intermixed_args(words[1:], Namespace(command=words[0]))


def _app(command: ArgumentParser) -> None:
    command.epilog = "GRADIO_SERVER_PORT (7860) and GRADIO_SERVER_NAME (127.0.0.1) say where."
    command.add_argument("--encoder", help="offer one more: timm/NAME, or a trained encoder's file")
    command.add_argument(
        "--classroom", action="store_true", help="serve the local network, and show its address"
    )
    command.add_argument(
        "--share",
        action="store_true",
        help="serve through a public gradio.live address, which anyone who has it can open",
    )
    command.add_argument(
        "--auth",
        type=_login,
        metavar="USER:PASSWORD",
        help="ask every visitor for this name and password",
    )


def _fetch(command: ArgumentParser) -> None:
    command.epilog = "If it is stopped, the same command fetches only what is still missing."


def _deploy(command: ArgumentParser) -> None:
    command.epilog = "Log in first, with `hf auth login`. The same command updates the Space."
    command.add_argument("space", metavar="USER/NAME")
    command.add_argument("--private", action="store_true", help="make a new Space private")
    command.add_argument("--zero-gpu", action="store_true", help="put a new Space on ZeroGPU")


def _classify(command: ArgumentParser) -> None:
    _support_and_queries(command)
    command.add_argument(
        "--sort-into",
        type=Path,
        metavar="FOLDER",
        help="copy each query to its class's sub-folder of this; nothing is moved or overwritten",
    )
    _embedding_options(command, csv=True)


def _score(command: ArgumentParser) -> None:
    add = command.add_argument
    add("support", metavar="SUPPORT", help=_CLASSES)
    add(
        "test",
        metavar="TEST",
        nargs="?",
        help="labelled pictures, in any form that SUPPORT takes (default: each example in turn)",
    )
    add("--split", metavar="NAME", help="test on this split of TEST, or else of SUPPORT")
    _embedding_options(command)


def _support_and_queries(command: ArgumentParser) -> None:
    add = command.add_argument
    add("support", metavar="SUPPORT", help=_CLASSES)
    add(
        "queries",
        metavar="QUERY",
        nargs="*",
        help="a picture or a folder of them (default: what was on a project's pad)",
    )


def _map(command: ArgumentParser) -> None:
    add = command.add_argument
    _support_and_queries(command)
    add("--out", type=Path, required=True, metavar="FILE", help=".png, .svg or .pdf")
    add("--plane", type=Path, metavar="FILE", help="the first query's decision plane")
    add("--perplexity", type=_between(float, 1, 100), help="default: from the number of points")
    _embedding_options(command)


def _explain(command: ArgumentParser) -> None:
    add = command.add_argument
    add("support", metavar="SUPPORT", help=_CLASSES)
    add("query", metavar="QUERY", nargs="?", help="a picture (default: a project's pad)")
    add("--out", type=Path, metavar="FILE", help="the figure: .png, .svg or .pdf")
    add("--metric", default="euclidean", help="euclidean (the default) or cosine")
    add("--rival", metavar="CLASS", help="default: the other metric's winner, or the runner-up")
    _embedding_options(command)


def _export(command: ArgumentParser) -> None:
    command.add_argument("support", metavar="SUPPORT", help=_CLASSES)
    command.add_argument("--out", type=Path, required=True, metavar="FILE", help=".onnx")
    _embedding_options(command)


def _evaluate(command: ArgumentParser) -> None:
    command.add_argument(
        "data", metavar="DATA", help=f"{_CLASSES}; or lake, for Lake's 20 fixed episodes"
    )
    _episode_options(command, way=5, queries=15, episodes=1000)
    _embedding_options(command)


def _train(command: ArgumentParser) -> None:
    add = command.add_argument
    command.epilog = _NAMED
    add("data", metavar="DATA", help=_CLASSES)
    add("--out", type=Path, required=True, metavar="FILE", help="the encoder to write")
    _episode_options(command, way=20, queries=5, episodes=2000)
    add("--metric", default="euclidean", help="euclidean (the default) or cosine")
    add("--method", choices=["prototypical", "matching"], default="prototypical")
    add(
        "--network",
        choices=["lines", "colour", "paper", "quick"],
        help="default: lines for drawings, colour for photos",
    )
    add("--learn-temperature", action="store_true", help="learn the softmax's scale too")
    add("--as-paper", action="store_true", help="the paper's learning rate, and no jitter")
    _device_option(command)
    _json_option(command)


def _zero_shot(command: ArgumentParser) -> None:
    add = command.add_argument
    add("data", metavar="DATA", help=_CLASSES)
    add("table", metavar="TABLE", type=Path, help="a CSV: a row a class, a column an attribute")
    add("queries", metavar="QUERY", nargs="*", help="a picture or a folder")
    add(
        "--unseen",
        metavar="CLASS",
        nargs="+",
        help="classes not to learn from, or a file with one a line (default: those of the table "
        "that have no pictures)",
    )
    add("--encoder", help="as for classify")
    command.set_defaults(normalise=False)
    _json_option(command)


def _reproduce(command: ArgumentParser) -> None:
    command.add_argument("experiment", choices=EXPERIMENTS)
    destination = command.add_mutually_exclusive_group()
    destination.add_argument(
        "--out", type=Path, metavar="FOLDER", help="default: reproduced, except in a rehearsal"
    )
    destination.add_argument(
        "--replace", action="store_true", help="write over the shipped files, in assets"
    )
    command.add_argument(
        "--budget",
        type=_between(float, 1e-6, 100),
        default=1.0,
        help="the share of the training to do; less than 1 is a rehearsal",
    )
    _device_option(command)


def _episode_options(command: ArgumentParser, way: int, queries: int, episodes: int) -> None:
    command.set_defaults(most_way=way, most_queries=queries)
    fitted = "or as many as the data allows"
    for name, letter, check, default, meaning in [
        ("--way", "N", _between(int, 2), None, f"classes in an episode ({way}, {fitted})"),
        ("--shot", "K", _between(int, 1), 1, "support examples a class (1)"),
        ("--queries", "Q", _between(int, 1), None, f"queries a class ({queries}, {fitted})"),
        ("--episodes", "E", _between(int, 1), episodes, f"default: {episodes}"),
        ("--seed", "S", _between(int, 0, 2**32 - 1), 0, "default: 0"),
    ]:
        command.add_argument(name, type=check, metavar=letter, default=default, help=meaning)


def _embedding_options(command: ArgumentParser, csv: bool = False) -> None:
    add = command.add_argument
    command.epilog = f"A project file's own settings apply unless they are given here. {_NAMED}"
    add(
        "--encoder",
        help="auto (the default: whichever suits the examples), drawing, photo, resnet18, "
        "pixels, paper, paper-cosine, timm/NAME, or a file from `protonet train`",
    )
    add("--normalise", action=BooleanOptionalAction, help="scale embeddings to length 1")
    add("--unscaled", action=BooleanOptionalAction, help="the paper's softmax, at temperature 1")
    add(
        "--strictness",
        type=_between(float, 0, 0.5),
        metavar="SHARE",
        help='about this share of true members is called "none of these" (0.08; 0 is never)',
    )
    _json_option(command, csv)


def _json_option(command: ArgumentParser, csv: bool = False) -> None:
    add = command.add_mutually_exclusive_group().add_argument
    add("--json", action="store_true", help="print JSON instead of a table")
    if csv:
        add("--csv", action="store_true", help="print CSV, with a row for each query")


def _device_option(command: ArgumentParser) -> None:
    command.add_argument("--device", choices=["auto", "cpu", "cuda", "mps"], default="auto")


def _login(text: str) -> tuple[str, str]:
    user, _, password = text.partition(":")
    if not (user and password):
        raise ArgumentTypeError("must be a name and a password, such as class:secret")
    return user, password


def _between(
    convert: Callable[[str], float], least: float, most: float = 10**7
) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= convert(text) <= most:
            raise ArgumentTypeError(f"must be from {least:,} to {most:,}, not {text}")
        return convert(text)

    return number
