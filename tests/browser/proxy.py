"""A reverse proxy, such as a course site or Gradio's tunnel puts before the app."""

import contextlib
import ssl
import subprocess
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextlib.contextmanager
def proxy(port_of_app, prefix="", tls_folder=None):
    """Yields its port. It takes `prefix` off each path, and speaks HTTPS if given a folder."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(f"{prefix}/"):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers["content-length"] or 0))
            forwarded = {
                "x-forwarded-host": self.headers["host"],
                "x-forwarded-proto": "https" if tls_folder else "http",
            }
            with contextlib.closing(HTTPConnection("127.0.0.1", port_of_app())) as app:
                path = self.path.removeprefix(prefix)
                app.request(self.command, path, body, dict(self.headers) | forwarded)
                reply = app.getresponse()
                self.send_response_only(reply.status)
                for name, value in reply.getheaders():
                    if name != "transfer-encoding":
                        self.send_header(name, value)
                self.end_headers()
                return self.wfile.write(reply.read())

        do_POST = do_GET

    class Server(ThreadingHTTPServer):
        request_queue_size = 100

    with Server(("127.0.0.1", 0), Handler) as server:
        if tls_folder:
            pem = tls_folder / "proxy.pem"
            request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=shared.test"
            command = ["openssl", *request.split(), "-keyout", pem, "-out", pem]
            subprocess.run(command, check=True, capture_output=True)
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(pem)
            server.socket = context.wrap_socket(
                server.socket, server_side=True, do_handshake_on_connect=False
            )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
