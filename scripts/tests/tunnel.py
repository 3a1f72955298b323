"""A local proxy that speaks HTTP's CONNECT (RFC 9110) and SOCKS 5 (RFC 1928)."""

import contextlib
import select
import socket
from socketserver import StreamRequestHandler, ThreadingTCPServer

from background import InBackground


class Relay(StreamRequestHandler):
    def handle(self):
        port = self.socks() if self.rfile.peek(1)[0] == 5 else self.connect()
        self.server.ports.append(port)
        # Whatever host is asked for, only the tests' own servers can be reached.
        with socket.create_connection(("127.0.0.1", port)) as far, contextlib.suppress(OSError):
            other = {far: self.request, self.request: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)

    def connect(self):
        port = int(self.rfile.readline().split()[1].rsplit(b":", 1)[1])
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        return port

    def socks(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\x05\x00")
        is_name = self.rfile.read(4)[3] == 3
        self.rfile.read(self.rfile.read(1)[0] if is_name else 4)
        port = int.from_bytes(self.rfile.read(2))
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        return port


class Tunnel(InBackground, ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Relay)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.ports = []
