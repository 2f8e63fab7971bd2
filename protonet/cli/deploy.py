"""`protonet deploy`"""

from argparse import Namespace
from functools import partial
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import HfApi, SpaceHardware, get_token
from huggingface_hub.errors import HfHubHTTPError

from protonet.cli.printing import print_message
from protonet.errors import InputError, ProtoNetError

_CODE = ["protonet/*.py", "demo/*.py", "demo/static/*"]
_ASSETS = [
    f"assets/*.{suffix}"
    for suffix in ("json", "toml", "csv", "txt", "html", "safetensors", "onnx", "otf", "woff2")
]
_TOP = ["app.py", "requirements.txt", "README.md", "LICENSE"]

_IN_A_NEW_SPACE = {".gitattributes", "README.md"}
# An upload is several commits, so one that was cut short may have left only the first of these.
_ONLY_IN_OURS = {"assets/starters/doodles.toml", "protonet/method.py"}


def run(arguments: Namespace) -> None:
    if not all(Path(name).exists() for name in [*_TOP, "protonet", "demo", "assets"]):
        raise InputError("not_in_checkout")
    if not get_token():
        raise ProtoNetError("not_logged_in")
    hub, space = HfApi(), arguments.space
    try:
        user = hub.whoami()["name"]
        space = space if "/" in space else f"{user}/{space}"
        if hub.repo_exists(space, repo_type="space"):
            _check_existing(hub, space, arguments)
        else:
            _create(hub, space, arguments)
        hub.upload_folder(
            repo_id=space,
            repo_type="space",
            folder_path=".",
            allow_patterns=[*_TOP, *_CODE, *_ASSETS],
            ignore_patterns=["*/.*"],
            delete_patterns=[*_CODE, *_ASSETS],
            commit_message="Deploy ProtoNet Playground",
        )
    except ProtoNetError:
        raise
    except HfHubHTTPError as error:
        raise _explained(error, space) from error
    except Exception as error:  # the Hub's client passes on its HTTP library's errors too
        raise ProtoNetError("deploy_failed", cause=error) from error
    address = f"{hub.endpoint}/spaces/{space}"
    print(f"Uploaded. The Space builds for some minutes, then runs at {address}")


def _check_existing(hub: HfApi, space: str, arguments: Namespace) -> None:
    present = set(hub.list_repo_files(space, repo_type="space"))
    if present - _IN_A_NEW_SPACE and not present & _ONLY_IN_OURS:
        raise InputError("space_is_taken", space=space)
    if arguments.private and not hub.space_info(space).private:
        raise InputError("space_is_public", space=space)
    print_message(f"Updating {space}. Its hardware stays as it is.")


def _create(hub: HfApi, space: str, arguments: Namespace) -> None:
    """Makes the Space on CPU hardware, or on ZeroGPU if the account's plan does not allow that."""
    create = partial(
        hub.create_repo,
        space,
        repo_type="space",
        space_sdk="gradio",
        private=arguments.private or None,
    )
    if not arguments.zero_gpu:
        try:
            create()
            return
        except HfHubHTTPError as error:
            if error.response.status_code != HTTPStatus.PAYMENT_REQUIRED:
                raise
        print_message("CPU hardware needs a paid plan, so asking for ZeroGPU.")
    create(space_hardware=SpaceHardware.ZERO_A10G)


def _explained(error: HfHubHTTPError, space: str) -> ProtoNetError:
    """Adds a remedy to the Hub's own reason, which alone knows the account's age and quota."""
    reason = error.server_message or error
    match error.response.status_code:
        case HTTPStatus.UNAUTHORIZED:
            return ProtoNetError("token_invalid")
        case HTTPStatus.PAYMENT_REQUIRED:
            return ProtoNetError("space_needs_plan", space=space, reason=reason)
        case HTTPStatus.FORBIDDEN:
            return ProtoNetError("space_forbidden", space=space, reason=reason)
    return ProtoNetError("deploy_failed", cause=error)
