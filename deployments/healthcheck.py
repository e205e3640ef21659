"""The image's health check. It runs every few seconds, so it imports no HTTP client, which would also obey a proxy."""

import os
import socket
import sys

port = int(os.environ.get("MEM_PORT_PORT") or os.environ.get("PORT") or 8787)
with socket.create_connection(("127.0.0.1", port)) as connection:
    connection.sendall(b"GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
    answer = connection.makefile().read()
print(answer.splitlines()[-1])
sys.exit(not answer.startswith("HTTP/1.1 200"))
