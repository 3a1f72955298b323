"""A local server of vectors and dictionaries, which misbehaves on request."""

import contextlib
import gzip
import hashlib
import random
import ssl
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer

from background import InBackground

ENGLISH = "/ft/vectors-wiki/wiki.en.vec"


def vectors(words, seed=0):
    rng = random.Random(seed)
    rows = [f"w{word} {rng.random():.6f} {rng.random():.6f} \n" for word in range(words)]
    return f"{words} 2\n{''.join(rows)}".encode()


SIZE = len(vectors(8000))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers["Range"], self.headers["If-Range"]))
        fault = server.faults.pop(0) if self.path == ENGLISH and server.faults else None
        server.encodings.add(self.headers["Accept-Encoding"])
        if self.path.startswith("/moved/"):
            self.reply(302, Location=server.moved_to + self.path.removeprefix("/moved"))
            return
        if isinstance(fault, dict):
            self.reply(429, **fault)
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
        if server.gives_length:
            headers["Content-Length"] = len(body)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        # The client hangs up once it has the words that it wants.
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body[: len(body) // 2] if fault == "drop" else body)
            server.sent_whole.append(self.path)

    def reply(self, status, **headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": 0}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class Mirror(InBackground, HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {
            "/muse/en-de.0-5000.txt": b"dog hund\n",
            "/muse/en-de.5000-6500.txt": b"cat katze\n",
            ENGLISH: vectors(8000),
            "/ft/vectors-wiki/wiki.de.vec": vectors(1),
            "/ft/vectors-crawl/cc.en.300.vec.gz": gzip.compress(vectors(2)),
            "/ft/vectors-crawl/cc.de.300.vec.gz": gzip.compress(vectors(3)),
        }
        self.requests = []
        self.sent_whole = []
        self.faults = []  # One for each request of the English vectors.
        self.encodings = set()
        self.moved_to = ""
        self.gives_length = True
        self.ignores_range = False
        self.ignores_if_range = False
        self.validators = lambda body: {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}

    def secure(self, folder):
        """Serves over TLS from now on, and gives the file of the certificate to trust."""
        key, certificate = folder / "key.pem", folder / "certificate.pem"
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x"
        command += " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
        subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = self.url.replace("http:", "https:")
        return certificate
