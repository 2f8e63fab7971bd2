"""What loading an encoder would download, so that a person can be asked first."""

from protonet.encoders.registry import ENCODERS


def megabytes_to_download(name: str) -> int:
    """Returns the size of an encoder's weights, or 0 if they are on disk. It fetches nothing."""
    model = ENCODERS[name].hub if name in ENCODERS else None
    return model.megabytes if model and not model.cached_weights() else 0
