"""Zero-shot on birds, by the code behind `protonet zero-shot`. No weights are kept."""

from pathlib import Path

from protonet.classifier.task import Task
from protonet.data.public import birds
from protonet.experiments.workspace import Workspace
from protonet.zero_shot.task import ZeroShotTask


def run(workspace: Workspace) -> Path:
    photos, table, unseen = birds.load()
    zero_shot = ZeroShotTask.fit(Task.fit(photos, "photo"), table, unseen)
    settings = {"encoder": "photo", "attributes": len(table.names)}
    return workspace.write("birds", settings | zero_shot.scores)
