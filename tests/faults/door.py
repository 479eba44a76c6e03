"""The tests' own application on a real port, for agents. It costs no process, and can close and reopen."""

import socket
import threading
from types import SimpleNamespace

import pytest
import uvicorn

from tests.faults.processes import Processes, until


class Door:
    def __init__(self, app):
        self.app, self.port = app, 0
        self.open()
        self.url = f"http://127.0.0.1:{self.port}"

    def open(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.server = uvicorn.Server(uvicorn.Config(self.app, lifespan="off", log_config=None, ws="none"))
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()
        until(lambda: self.server.started)

    def close(self):
        self.server.should_exit = True
        self.thread.join()


@pytest.fixture
def door(service):
    door = Door(service.client.app)
    yield door
    door.close()


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as processes:
        yield processes


@pytest.fixture
def start_agent(service, tiny, door, processes):
    """Starts real agents for a project that follows the tiny engine, from its tip on unless it exists."""
    service.repo = SimpleNamespace(path=tiny.root)

    def start(*options, **more):
        if not service.tokens:
            service.create()
        return processes.agent(door.url, service.tokens["agent"], *options, **more)

    return start
