"""A stand-in for a copilot's model: a loopback server that follows a script and keeps what it is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedModel(ThreadingHTTPServer):
    """`script` is a generator that yields (tool, arguments), and is sent what the client passed on of each result.

    What it returns is the model's last answer.
    """

    def __init__(self, api, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.api, self.requests, self.finished, self.failure = api, [], False, None
        self._script, self._calls, self._call, self._lock = script, 0, None, threading.Lock()
        self._last_words = "Done."

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, request):
        """The events of the model's next turn."""
        with self._lock:
            if self.finished:
                return self.api.say("Done.")
            self.requests.append(request)
            try:
                results = self.api.results(request)
                # A request that brings no new result is a retry.
                if len(results) >= self._calls:
                    self._call = self._script.send(results[-1] if self._calls else None)
                    self._calls += 1
                return self.api.call(request, f"call_{self._calls}", *self._call)
            except StopIteration as end:
                self._last_words = end.value or self._last_words
            except Exception as error:
                self.failure = error
            self.finished = True
            return self.api.say(self._last_words)


class _Handler(BaseHTTPRequestHandler):
    """It is the client's proxy too, and forwards nothing: whatever is not a model's turn gets an error."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not self.path.partition("?")[0].endswith(self.server.api.path):
            return self.send_error(404)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in self.server.answer(json.loads(body)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass
