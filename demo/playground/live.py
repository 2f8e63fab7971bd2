"""The routes that follow a live camera. Neither keeps anything of a frame."""

from dataclasses import replace
from functools import partial
from typing import Annotated, TypedDict

from pydantic import Base64Bytes, BaseModel

from protonet import limits
from protonet.encoders.runtime import OnnxNetwork
from protonet.images.decoding import decode
from protonet.images.inputs import THE_PICTURE

from ..server.classifiers import Classifiers, Frame
from ..server.messages import FAIL_FAST, within
from ..server.replies import StoredPicture, stored_picture
from ..server.routes import Endpoint
from .handlers import Playground
from .messages import PredictReply, PredictRequest
from .near_duplicates import is_near_duplicate


class FrameRequest(PredictRequest):
    picture: Frame


class GatherRequest(BaseModel):
    picture: Frame
    thumbnails: Annotated[list[Base64Bytes], FAIL_FAST, within(limits.BATCH)]
    """Those of the class's latest examples."""


class GatherReply(TypedDict):
    picture: StoredPicture | None
    """None if the frame is nearly the same as one of the examples."""


def follow(playground: Playground, request: FrameRequest, alone: bool) -> PredictReply:
    """Gives a frame the verdicts that a still would get, on a second core if that is spare."""
    fitted = playground.classifiers.fitted(request)
    if alone and isinstance(network := fitted.encoder.network, OnnxNetwork):
        fitted = replace(fitted, encoder=replace(fitted.encoder, network=network.on_two_threads))
    return playground.predict_with(fitted, request)


def gather(request: GatherRequest) -> GatherReply:
    source = request.picture.source()
    others = [decode(thumbnail, THE_PICTURE) for thumbnail in request.thumbnails]
    is_new = not is_near_duplicate(source.open().thumbnail(), others)
    return {"picture": stored_picture(source) if is_new else None}


def endpoints(classifiers: Classifiers) -> dict[str, Endpoint]:
    return {
        "frame": Endpoint(partial(follow, Playground(classifiers)), pool="live"),
        "gather": Endpoint(gather),
    }
