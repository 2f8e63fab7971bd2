"""A course's site with the playground mounted twice, and one more launched for a proxy."""

import os

import protonet_demo
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse

site = FastAPI()
protonet_demo.mount(site, "/course/protonet")
protonet_demo.mount(site, "/private", auth=("class", "secret"))
_, local, public = protonet_demo.launch(root_path="/playground", prevent_thread_lock=True)


@site.get("/launched")
def launched():
    return {"local": local, "public": public, "package": protonet_demo.__file__}


@site.post("/course/homework")
async def homework(request: Request):
    return len(await request.body())


@site.get("/course/week-1", response_class=HTMLResponse)
def week():
    frame = '<iframe src="protonet/?embed{}" width="1200" height="700"></iframe>'
    return frame.format("#lessons/mean") + frame.format("")


uvicorn.run(site, port=int(os.environ["SITE_PORT"]), log_level="warning")
