"""An OpenAI-compatible server on loopback that answers as a test tells it to."""

import json
import threading
import time
import uuid
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from lexchunk import Config


@dataclass
class Response:
    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)
    delay: float = 0
    blank_lines: int = 0
    """They come before the body, twenty a second."""


HANG_UP = Response(status=0)


def reply(content, finish_reason="stop", usage=(100, 20), **message):
    """A completion. A list stands for the JSON that proposes those sentences."""
    if isinstance(content, list):
        content = json.dumps({"sentences": content})
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    counts = usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return Response(body={"choices": [choice], "usage": counts})


def error(status, message="no", **headers):
    return Response(status, {"error": {"message": message}}, {k.replace("_", "-"): v for k, v in headers.items()})


def split_at_periods(request):
    """A faithful model."""
    return reply(request.text.replace(". ", ".\n").split("\n"))


@dataclass
class Request:
    path: str
    headers: Message
    body: dict
    time: float

    @property
    def text(self):
        return self.body["messages"][-1]["content"]

    @property
    def feedback(self):
        return self.body["messages"][0]["content"].partition("\n\n")[2]


class ScriptedServer(ThreadingHTTPServer):
    """Gives the script's answers in turn, and the last one from then on. An answer may be a function of the request."""

    request_queue_size = 64
    block_on_close = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/{uuid.uuid4().hex}/v1"
        self.lock = threading.Lock()
        self.script(split_at_periods)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *answers):
        self.answers, self.requests = list(answers), []
        self.busy = self.most_at_once = 0

    def config(self, **settings):
        return Config(**{"llm_url": self.url, "llm_model": "scripted", "llm_scope": "all", **settings})

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients that time out hang up on us."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, self.headers, body, time.monotonic())
        with server.lock:
            server.requests.append(request)
            answer = server.answers.pop(0) if len(server.answers) > 1 else server.answers[0]
            server.busy += 1
            server.most_at_once = max(server.most_at_once, server.busy)
        response = answer(request) if callable(answer) else answer
        time.sleep(response.delay)
        with server.lock:
            server.busy -= 1
        if response is HANG_UP:
            return
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Length": response.blank_lines + len(data), **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for _ in range(response.blank_lines):
            self.wfile.write(b"\n")
            time.sleep(0.05)
        self.wfile.write(data)

    def log_message(self, *args):
        pass
