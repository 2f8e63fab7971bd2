"""`protonet deploy`"""

from argparse import Namespace
from pathlib import Path

from huggingface_hub import HfApi, SpaceHardware

from protonet.errors import InputError, ProtoNetError

_CODE = ["protonet/*.py", "demo/*.py", "demo/static/*"]
_ASSETS = [f"assets/*.{suffix}" for suffix in ("json", "toml", "csv", "txt")] + [
    "assets/encoders/drawing.safetensors",
    "assets/encoders/zero-shot.safetensors",
]
_TOP = ["app.py", "requirements.txt", "README.md", "LICENSE"]


def run(arguments: Namespace) -> None:
    if not all(Path(name).exists() for name in [*_TOP, "protonet", "demo", "assets"]):
        raise InputError("run this in a checkout of ProtoNet Playground, beside app.py")
    hub = HfApi()
    try:
        space = hub.create_repo(
            arguments.space,
            repo_type="space",
            space_sdk="gradio",
            space_hardware=SpaceHardware.ZERO_A10G if arguments.zero_gpu else None,
            private=arguments.private or None,
            exist_ok=True,
        )
        present = hub.list_repo_files(space.repo_id, repo_type="space")
        if "app.py" in present and "protonet/method.py" not in present:
            raise InputError(f"{space.repo_id} already holds another app; choose a new name")
        hub.upload_folder(
            repo_id=space.repo_id,
            repo_type="space",
            folder_path=".",
            allow_patterns=[*_TOP, *_CODE, *_ASSETS],
            ignore_patterns=["*/.*"],
            delete_patterns=[*_CODE, *_ASSETS],
            commit_message="Deploy ProtoNet Playground",
        )
    except InputError:
        raise
    except Exception as error:  # the Hub's client passes on its HTTP library's errors too
        raise ProtoNetError(
            f"could not deploy: {error}\nLog in with `hf auth login`, with a token that can write. "
            "If your account is offered only ZeroGPU, add --zero-gpu"
        ) from error
    print(f"Uploaded. The Space builds for some minutes, then runs at {space.url}")
