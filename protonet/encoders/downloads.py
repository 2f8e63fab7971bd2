"""What loading an encoder would download, so that a person can be asked first."""

from protonet.encoders.hub import HubModel
from protonet.encoders.registry import ENCODERS


def megabytes_to_download(name: str) -> int:
    """Returns the size of an encoder's weights, or 0 if they are on disk. It fetches nothing."""
    from huggingface_hub import try_to_load_from_cache

    model = getattr(ENCODERS[name].load, "__self__", None) if name in ENCODERS else None
    if not isinstance(model, HubModel):
        return 0
    on_disk = isinstance(try_to_load_from_cache(model.repo, "model.safetensors"), str)
    return 0 if on_disk else model.megabytes
