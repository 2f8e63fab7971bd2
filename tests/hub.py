"""A mock of the Hugging Face Hub, with one account and one Space.

Its routes are those that `huggingface_hub` calls. Its refusals have the statuses and words that
users of the real Hub report.
"""

import hashlib
import json
import os
from base64 import b64decode
from dataclasses import dataclass, field

import pytest
from huggingface_hub import constants

from benchmarks.serving import ROOT
from tests.hosts import Reply, mock
from tests.running import command

SPACE = "someone/playground"
NO_CPU = "hosting Gradio and Docker Spaces on free cpu-basic requires a PRO subscription."
TOO_YOUNG = "If you recently created your account, please wait 30 days"
TOO_MANY = "Free users are limited to 2 ZeroGPU Spaces."


def refusal(status, words, **headers):
    return Reply(status, {"error": words}, {"X-Error-Message": words} | headers)


@dataclass
class Hub:
    token: str | None = "write"
    """The token's role, or "revoked", or None when logged out."""
    pro: bool = False
    days_old: int = 31
    zero_gpu_spaces: int = 0
    files: dict[str, bytes] | None = None
    """The Space's files, or None until it is made."""
    hardware: str = "cpu-basic"
    private: bool = False
    large_files: dict[str, bytes] = field(default_factory=dict)

    def deploy(self, *options, space=SPACE):
        """Runs the command against this Hub, where it can find no real token."""
        with mock(self.answer) as self.address, pytest.MonkeyPatch.context() as patch:
            patch.chdir(ROOT)
            patch.setenv("HF_TOKEN", "hf_mock" if self.token else "")
            patch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
            patch.setattr(constants, "HF_TOKEN_PATH", os.devnull)
            patch.setattr(constants, "ENDPOINT", self.address)
            # Binary files then come by LFS, whose protocol is small enough to mock.
            patch.setattr(constants, "HF_HUB_DISABLE_XET", True)
            return command("deploy", space, *options)

    def answer(self, path, body):
        path = path.partition("?")[0]
        if self.token == "revoked":
            return refusal(401, "Invalid credentials in Authorization header")
        if path == "/api/whoami-v2":
            auth = {"type": "access_token", "accessToken": {"role": self.token}}
            return {"type": "user", "name": "someone", "isPro": self.pro, "auth": auth}
        if path == "/api/validate-yaml":
            return {"errors": [], "warnings": []}
        if path == "/api/repos/create":
            return self._create(json.loads(body))
        if path == "/storage":
            self.large_files[hashlib.sha256(body).hexdigest()] = body
            return {}
        if self.files is None or f"/spaces/{SPACE}" not in path:
            return refusal(404, "Repository not found", **{"X-Error-Code": "RepoNotFound"})
        route = path.partition(SPACE)[2]
        if route == "":
            return {"id": SPACE, "private": self.private}
        if route == "/tree/main":
            return [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in self.files]
        if self.token == "read":
            return refusal(403, "you must use a write token to upload to a repository")
        if route == "/preupload/main":
            return {"files": [self._upload_mode(file) for file in json.loads(body)["files"]]}
        if route == ".git/info/lfs/objects/batch":
            upload = {"actions": {"upload": {"href": f"{self.address}/storage"}}}
            return {"objects": [file | upload for file in json.loads(body)["objects"]]}
        return self._commit(body) if route == "/commit/main" else None

    def _create(self, wanted):
        assert (wanted["type"], wanted["sdk"]) == ("space", "gradio")
        hardware, owner = wanted.get("hardware", "cpu-basic"), wanted["organization"]
        if self.token == "read" or owner != "someone":
            words = f'You don\'t have the rights to create a space under the namespace "{owner}".'
            return refusal(403, words)
        if not self.pro and hardware == "cpu-basic":
            return refusal(402, f"Static Spaces are free for everyone, but {NO_CPU}")
        if not self.pro and self.days_old <= 30:
            words = f"You must be subscribed to PRO to host Spaces with ZeroGPU. {TOO_YOUNG}"
            return refusal(402, f"{words} or request a community grant.")
        if not self.pro and self.zero_gpu_spaces >= 2:
            return refusal(402, f"{TOO_MANY} Subscribe to PRO for up to 10")
        if self.files is not None:
            return refusal(409, "You already created this space repo")
        self.files = {".gitattributes": b"", "README.md": b""}
        self.hardware, self.private = hardware, wanted.get("visibility") == "private"
        return {"url": f"{self.address}/spaces/{SPACE}"}

    def _upload_mode(self, file):
        large = b"\0" in b64decode(file["sample"]) or file["size"] > 10_000_000
        mode = "lfs" if large else "regular"
        return {"path": file["path"], "uploadMode": mode, "shouldIgnore": False}

    def _commit(self, body):
        for line in map(json.loads, body.splitlines()):
            match line["key"], line["value"]:
                case "file", {"path": path, "content": content}:
                    if b"\0" in b64decode(content):
                        return refusal(400, "Your push was rejected because it has binary files.")
                    self.files[path] = b64decode(content)
                case "lfsFile", {"path": path, "oid": digest}:
                    self.files[path] = self.large_files[digest]
                case "deletedFile", {"path": path}:
                    del self.files[path]
        return {"commitUrl": f"{self.address}/spaces/{SPACE}/commit/0", "commitOid": "0"}
