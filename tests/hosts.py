"""What stands around the app when it is hosted: a mock web service, and nginx."""

import contextlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from benchmarks.serving import ROOT, Server


class Reply(NamedTuple):
    status: int
    content: object
    headers: dict[str, str]


@contextlib.contextmanager
def mock(answer):
    """Serves `answer(path, body)`: JSON, a page, bytes, a whole Reply, or None for a 404."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            reply = answer(self.path, self.rfile.read(int(self.headers["content-length"] or 0)))
            if not isinstance(reply, Reply):
                reply = Reply(404 if reply is None else 200, reply, {})
            status, body, headers = reply
            kind = "text/html" if isinstance(body, str) else "application/json"
            if not isinstance(body, bytes):
                body = (body if isinstance(body, str) else json.dumps(body)).encode()
                headers = {"content-type": kind} | headers
            self.send_response(status)
            for header in (headers | {"content-length": len(body)}).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_PUT = do_POST

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def nginx(folder, replicas):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        pytest.skip("needs nginx")
    proxy = Server(folder, [program, "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf"])
    site = (ROOT / "docs" / "nginx.conf").read_text().replace(" 7860;", f" 127.0.0.1:{proxy.port};")
    for port, replica in zip((7861, 7862), replicas, strict=True):
        site = site.replace(f":{port};", f":{replica.port};")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {proxy.scratch};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {scratch}\n{site}}}"
    )
    with proxy:
        yield proxy
