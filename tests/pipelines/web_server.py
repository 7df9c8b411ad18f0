"""A web server on loopback that serves a folder, as Python's own does: with index pages, and without ranges."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class Site(ThreadingHTTPServer):
    """`answer(request)` may give `(status, headers, body)` in place of the usual answer."""

    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = lambda request: None
        self.requests = []
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def hang(self, request):
        self.stopped.wait()
        return 403, {}, b""

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients that give up hang up on us."""


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        if (answer := self.server.answer(self)) is None:
            return super().do_GET() if self.command == "GET" else super().do_HEAD()
        status, headers, body = answer
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        return self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass
