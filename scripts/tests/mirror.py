"""A local server of vectors and dictionaries, which misbehaves on request."""

import contextlib
import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

ENGLISH = "/ft/vectors-wiki/wiki.en.vec"
SIZE = 200_000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers["Range"], self.headers["If-Range"]))
        fault = server.faults.pop(0) if self.path == ENGLISH and server.faults else None
        if self.path.startswith("/moved/"):
            self.send_response(302)
            self.send_header("Location", self.path.removeprefix("/moved"))
            self.send_header("Content-Length", 0)
            self.end_headers()
            return
        if isinstance(fault, int) or self.path not in server.files:
            self.send_error(fault or 404)
            return

        body = server.files[self.path]
        headers = server.validators(body)
        current = self.headers["If-Range"] in headers.values() or server.ignores_if_range
        status = 200
        if self.headers["Range"] and current and not server.ignores_range:
            start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            start -= fault == "wrong offset"
            status = 206 if start < len(body) else 416
            span = f"{start}-{len(body) - 1}" if status == 206 else "*"
            headers["Content-Range"] = f"bytes {span}/{len(body)}"
            body = body[start:]

        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        # The client hangs up once it has the words that it wants.
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2] if fault == "drop" else body)
            server.sent_whole.append(self.path)

    def log_message(self, *_):
        pass


class Mirror(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {
            "/muse/en-de.0-5000.txt": b"dog hund\n",
            "/muse/en-de.5000-6500.txt": b"cat katze\n",
            ENGLISH: random.Random(0).randbytes(SIZE),
            "/ft/vectors-wiki/wiki.de.vec": b"wiki de",
            "/ft/vectors-crawl/cc.en.300.vec.gz": b"crawl en",
            "/ft/vectors-crawl/cc.de.300.vec.gz": b"crawl de",
        }
        self.requests = []
        self.sent_whole = []
        self.faults = []  # One for each request of the English vectors.
        self.ignores_range = False
        self.ignores_if_range = False
        self.validators = lambda body: {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
