"""Pretrained networks from the Hugging Face Hub."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from torch import nn
from tqdm import tqdm

from protonet.errors import DownloadError

OnProgress = Callable[[int, int], None]
"""Told the bytes so far and the bytes in all."""

_WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class HubModel:
    repo: str
    megabytes: int
    options: dict[str, Any] = field(default_factory=dict)

    def load(self, on_progress: OnProgress | None = None) -> nn.Module:
        weights = self._download(on_progress)
        # Seconds of imports that drawing does not need.
        import timm
        from torchvision.transforms.v2 import Normalize

        model = timm.create_model(
            self.repo.removeprefix("timm/"),
            pretrained=True,
            pretrained_cfg_overlay={"file": weights},
            num_classes=0,
            **self.options,
        )
        config = timm.data.resolve_model_data_config(model)
        return nn.Sequential(Normalize(config["mean"], config["std"]), model)

    def _download(self, on_progress: OnProgress | None) -> str:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        # Once they are on disk, the network is not asked again.
        if isinstance(cached := try_to_load_from_cache(self.repo, _WEIGHTS), str):
            return cached

        class Reporting(tqdm):
            def update(self, n: float | None = 1) -> None:
                super().update(n)
                if on_progress:
                    on_progress(int(self.n), int(self.total or 0))

        try:
            return hf_hub_download(self.repo, _WEIGHTS, tqdm_class=Reporting)
        except Exception as error:  # the Hub's client passes on its HTTP library's errors too
            raise DownloadError(
                f"could not download {self.repo} ({self.megabytes} MB) from huggingface.co. "
                "Connect to the internet once and try again; "
                "the drawing and pixels encoders work offline"
            ) from error
