"""One client cannot shut the others out, even from the address that a whole class shares."""

import asyncio
import time

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import Response

from demo.server.fairness import Claim, WorkerPool, choose_eviction
from demo.server.guard import Guard
from protonet import limits


def test_the_greediest_address_gives_way_starting_with_what_is_idle():
    busy = [Claim(f"busy {n}", "greedy", None) for n in range(3)]
    idle = [Claim("newer", "greedy", 2), Claim("older", "greedy", 1)]
    modest = [Claim("modest", "school", 0)]
    assert choose_eviction(modest + busy + idle, "other") == "older"
    assert choose_eviction(modest + busy + idle, "greedy") == "older"
    assert choose_eviction(modest + busy, "other") == "busy 0"
    assert choose_eviction(modest + busy, "greedy") is None
    assert choose_eviction(busy[:1], "other") is None


async def echo(scope, receive, send):
    body = await Request(scope, receive).body()
    await asyncio.sleep(60 if body == b"slow" else 0)
    await Response()(scope, receive, send)


def post(guard, address, body, finished=True):
    """Starts a request. The task gives its status."""
    unread, sent = [{"type": "http.request", "body": body, "more_body": not finished}], []

    async def receive():
        return unread.pop() if unread else await asyncio.Future()

    async def send(message):
        sent.append(message)

    async def status():
        scope = {"type": "http", "method": "POST", "path": "/", "headers": []}
        await guard(scope | {"client": (address, 0)}, receive, send)
        return sent[0]["status"]

    return asyncio.create_task(status())


def run(scenario):
    asyncio.run(asyncio.wait_for(scenario(Guard(echo, {"/": limits.UPLOAD_BYTES})), 20))


def test_a_silent_request_is_ended(monkeypatch):
    monkeypatch.setattr(limits, "SILENCE", limits.Limit(0.05, "limit_silence"))

    async def scenario(guard):
        assert await post(guard, "a", b"", finished=False) == 408

    run(scenario)


def test_an_address_that_fills_the_server_with_work_makes_room_only_for_others():
    async def scenario(guard):
        slow = [post(guard, "a", b"slow") for _ in range(limits.REQUESTS_AT_ONCE.most)]
        assert await post(guard, "a", b"") == 429
        assert await post(guard, "b", b"") == 200
        done, _ = await asyncio.wait(slow, return_when=asyncio.FIRST_COMPLETED)
        assert [task.result() for task in done] == [429]

    run(scenario)


def test_a_stalled_upload_gives_up_its_memory(monkeypatch):
    monkeypatch.setattr(limits, "HELD_BYTES", limits.Limit(3 * limits.MB, "limit_held_bytes"))

    async def scenario(guard):
        stalled = post(guard, "a", bytes(2 * limits.MB), finished=False)
        assert await post(guard, "a", bytes(2 * limits.MB)) == 200
        assert await stalled == 429
        assert await post(guard, "a", bytes(4 * limits.MB)) == 429

    run(scenario)


def test_a_flood_from_one_page_does_not_queue_ahead_of_others():
    pool, order = WorkerPool(1), []

    async def ask(address, page):
        async with pool.turn(address, page) as limiter:
            await to_thread.run_sync(time.sleep, 0.001, limiter=limiter)
            order.append((address, page))

    async def scenario(_guard):
        await asyncio.gather(*(ask("a", "flood") for _ in range(20)), ask("a", "2"), ask("b", "1"))

    run(scenario)
    assert {("a", "2"), ("b", "1")} <= set(order[:4])
