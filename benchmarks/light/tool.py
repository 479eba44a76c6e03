"""An engine with a benchmark tool of its own: `tool.py bench`, or `serve PORT` with `ask PORT`."""

import socket
import sys
import time
from pathlib import Path

TOKENS = 8


def load():
    """A token is 20 units of work, and as many more as the commit's `extra` file says."""
    numbers, units = list(range(2000)), 20 + int(Path("extra").read_text().split()[0])
    return lambda: [sum(a * b for a, b in zip(numbers, numbers, strict=True)) for _ in range(units)]


def report(token):
    token()
    started = time.perf_counter()
    for _ in range(TOKENS):
        token()
    print(f"case,value,unit\ndecode,{1000 * (time.perf_counter() - started) / TOKENS},ms")


def serve(port):
    token, listener = load(), socket.create_server(("127.0.0.1", port))
    while True:
        with listener.accept()[0] as client:
            while (request := client.recv(4096)) == b"next":
                token()
                client.sendall(b"token")
            if request:
                client.sendall(b"HTTP/1.0 200 OK\r\n\r\n")


def ask(port):
    with socket.create_connection(("127.0.0.1", port)) as server:
        report(lambda: (server.sendall(b"next"), server.recv(5)))


if sys.argv[1] == "bench":
    report(load())
else:
    {"serve": serve, "ask": ask}[sys.argv[1]](int(sys.argv[2]))
