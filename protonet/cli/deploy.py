"""`protonet deploy`"""

from argparse import Namespace
from pathlib import Path

from huggingface_hub import HfApi, SpaceHardware

from protonet.errors import InputError, ProtoNetError

_CODE = ["protonet/*.py", "demo/*.py", "demo/static/*"]
_ASSETS = [
    f"assets/*.{suffix}"
    for suffix in ("json", "toml", "csv", "txt", "safetensors", "onnx", "otf", "woff2")
]
_TOP = ["app.py", "requirements.txt", "README.md", "LICENSE"]


def run(arguments: Namespace) -> None:
    if not all(Path(name).exists() for name in [*_TOP, "protonet", "demo", "assets"]):
        raise InputError("not_in_checkout")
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
            raise InputError("space_is_taken", space=space.repo_id)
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
        raise ProtoNetError("deploy_failed", cause=error) from error
    print(f"Uploaded. The Space builds for some minutes, then runs at {space.url}")
