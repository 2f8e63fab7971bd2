"""Pretrained networks from the Hugging Face Hub."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from torch import nn
from tqdm import tqdm

from protonet.download_errors import download_error
from protonet.encoders.encoder import Encoder
from protonet.encoders.export import cached_network, export_in_subprocess
from protonet.encoders.patches import with_patches
from protonet.encoders.runtime import OnnxNetwork
from protonet.encoders.transforms import colours_with_margins

OnProgress = Callable[[int, int], None]
"""Told the bytes so far and the bytes in all."""

_WEIGHTS = "model.safetensors"
_SIDE = 224
_DAY = 24 * 60 * 60


@dataclass(frozen=True)
class HubModel:
    repo: str
    megabytes: int
    options: dict[str, Any] = field(default_factory=dict)
    """Passed to `timm.create_model`."""
    int8: bool = False
    """Whether photos and graphics are embedded in int8. Check it on validation classes first."""

    def encoder(self, on_progress: OnProgress | None = None) -> Encoder:
        name = self.repo.removeprefix("timm/")

        @cache
        def export() -> dict[str, bytes]:
            self.download(on_progress)
            return export_in_subprocess(name, self.module_with_patches, _SIDE, self.int8)

        def network(precision: str) -> OnnxNetwork:
            variant = "-".join([name, *map(str, self.options.values()), precision])
            return cached_network(variant, lambda: export()[precision])

        transform, exact = partial(colours_with_margins, side=_SIDE), network("float32")
        usual, for_drawings = (network("int8"), exact) if self.int8 else (exact, None)
        return Encoder(
            transform, usual, self.module, drawing_network=for_drawings, patch_network=usual.outputs
        )

    def module_with_patches(self) -> nn.Module:
        return with_patches(*self.module().children())

    def module(self) -> nn.Module:
        weights = self.download()
        # These imports take seconds, and only an export or training needs them.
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
        return nn.Sequential(Normalize(config["mean"], config["std"]), model).eval()

    def cached_weights(self) -> str | None:
        """Returns the path of the weights if they are on disk. It fetches nothing."""
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.repo, _WEIGHTS)
        return cached if isinstance(cached, str) else None

    def download(self, on_progress: OnProgress | None = None) -> str:
        """Returns the path of the weights."""
        from huggingface_hub import hf_hub_download

        # Once they are on disk, the network is not asked again.
        if cached := self.cached_weights():
            with contextlib.suppress(SafetensorError):
                return _checked(cached)

        class Reporting(tqdm):
            def update(self, n: float | None = 1) -> None:
                super().update(n)
                if on_progress:
                    on_progress(int(self.n), int(self.total or 0))

        bound_hub_timeout()
        try:
            # The Hub's client resumes a cut download, and backs off when it is asked to.
            return _checked(hf_hub_download(self.repo, _WEIGHTS, tqdm_class=Reporting))
        except Exception as error:  # the client passes on its HTTP library's errors too
            name = f"{self.repo} ({self.megabytes} MB)"
            raise download_error(error, name, "huggingface.co") from error


def bound_hub_timeout() -> None:
    """Some mirrors' set-ups ask for a wait of decades, which overflows in the HTTP library."""
    from huggingface_hub import constants

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _DAY)


def _checked(weights: str) -> str:
    """Takes a file that is empty or cut short out of the cache, which links to it."""
    try:
        with safe_open(weights, framework="pt"):
            return weights
    except SafetensorError:
        for path in (Path(weights).resolve(), Path(weights)):
            path.unlink(missing_ok=True)
        raise
