"""A camera's frames get the true numbers, leave nothing behind, and give way to other work."""

import asyncio
import threading
from base64 import b64encode

import httpx
import numpy as np
from pydantic import BaseModel
from starlette.applications import Starlette

from benchmarks.filming import filmed, moved
from demo.playground import live
from demo.playground.handlers import Playground
from demo.playground.messages import PredictRequest
from demo.server.classifiers import Classifiers
from demo.server.encoders import Encoders
from demo.server.messages import EmbedRequest, SupportRequest
from demo.server.routes import Endpoint, json_response, routes
from protonet.images.picture import Picture
from tests.making import snapshot

TOKEN = "0" * 32


def payload(file):
    return {"data": b64encode(file).decode()}


def test_a_frame_gets_a_stills_numbers_and_is_not_kept(photo):
    classifiers = Classifiers(Encoders())
    red, blue, frame = (payload(snapshot(colour)) for colour in np.eye(3) * 200 + 30)
    sent = EmbedRequest(token=TOKEN, encoder="photo", pictures=[red, blue])
    keys = classifiers.embed(sent)["keys"]
    examples = [{"label": n, "kind": "photo", "key": key} for n, key in enumerate(keys)]
    request = SupportRequest(token=TOKEN, settings={"encoder": "photo"}, examples=examples)
    asked = {"token": TOKEN, "support": classifiers.fit(request)["key"], "picture": frame}

    playground = Playground(classifiers)
    replies = [
        live.follow(playground, live.FrameRequest(**asked), alone) for alone in (True, False)
    ]
    key = "photo" + replies[0]["key"]
    assert not classifiers.queries.get(TOKEN, key) and not classifiers.embeddings.get(TOKEN, key)
    still = playground.predict(PredictRequest(**asked))
    assert classifiers.queries.get(TOKEN, key)
    assert {json_response(reply).body for reply in replies} == {json_response(still).body}


def test_a_tremor_is_skipped_and_a_new_view_is_gathered_as_it_is():
    scene, rng = Picture.from_bytes(snapshot((200, 180, 160)), "").image, np.random.default_rng(0)
    first, tremor, turned = (payload(filmed(moved(scene, by), rng)) for by in (0, 0.005, 0.1))

    def gather(frame, *others):
        thumbnails = [other["thumbnail"].partition(",")[2] for other in others]
        return live.gather(live.GatherRequest(picture=frame, thumbnails=thumbnails))["picture"]

    kept = gather(first)
    assert gather(tremor, kept) is None
    assert gather(turned, kept)["data"] == turned["data"]


class Asked(BaseModel):
    pass


def test_cameras_never_hold_up_a_verdict_and_then_leave_it_a_core():
    go_on = threading.Event()

    def frame(request: Asked, alone: bool):
        go_on.wait(10)
        return alone

    def decide(request: Asked):
        return "decided"

    table = {"frame": Endpoint(frame, pool="live"), "decide": Endpoint(decide, pool="quick")}
    transport = httpx.ASGITransport(Starlette(routes=routes(table, "")))

    async def scenario():
        async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:

            async def ask(route, page=0):
                headers = {"x-page": str(page)}
                return (await client.post(f"/playground/{route}", json={}, headers=headers)).json()

            crowd = asyncio.gather(*(ask("frame", page) for page in range(100)))
            await asyncio.sleep(0.2)
            assert await ask("decide") == "decided" and not go_on.is_set()
            go_on.set()
            alone = await crowd
            assert alone[0] and not alone[-1]

    asyncio.run(asyncio.wait_for(scenario(), 8))
