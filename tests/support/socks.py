"""The least SOCKS 5 proxy. Whatever it is asked for, it connects to one port of loopback."""

import select
import socket
import socketserver
import threading


class SocksProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.port, self.target_port, self.connections = self.server_address[1], target_port, 0
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Tunnel(socketserver.BaseRequestHandler):
    def handle(self):
        # No authentication, and then success.
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
            self.request.recv(512)
            self.request.sendall(answer)
        self.server.connections += 1
        with socket.create_connection(("127.0.0.1", self.server.target_port)) as target:
            others = {self.request: target, target: self.request}
            while data := (end := select.select(list(others), [], [])[0][0]).recv(2**20):
                others[end].sendall(data)
