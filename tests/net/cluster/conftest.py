"""Clusters on a real nats-server. Its TTLs follow the real clock, so these tests do too."""

import asyncio
import contextlib
import os
import subprocess
import uuid

import pytest
import uvloop

from aggro.cli.supervision.private_broker import find_nats_server, free_port
from tests.net.cluster.rig import Cluster, wait_for_port

_STUCK_SECONDS = 30


def pytest_asyncio_loop_factories(config, item):
    return {"uvloop": uvloop.new_event_loop}


@pytest.fixture(scope="package", autouse=True)
def nats_server():
    program = find_nats_server()
    if program is None:
        if os.environ.get("AGGRO_REQUIRE_TOOLS"):
            pytest.fail("nats-server is required, and was not found")
        pytest.skip("the cluster's tests need nats-server: apt install nats-server")
    return program


@pytest.fixture(scope="package")
def broker_port(nats_server, tmp_path_factory):
    port, folder = free_port("127.0.0.1"), tmp_path_factory.mktemp("nats")
    command = [nats_server, "-a", "127.0.0.1", "-p", str(port), "-js", "-sd", folder]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as broker:
        try:
            wait_for_port(port)
            yield port
        finally:
            broker.kill()


@pytest.fixture
async def cluster(broker_port, short_dir, caplog, request):
    """With no process in it yet."""

    def give_up():
        for task in asyncio.all_tasks():
            if task.get_coro().__name__ == request.function.__name__:
                task.cancel("the test is stuck")

    async with contextlib.AsyncExitStack() as stack:
        stack.callback(asyncio.get_running_loop().call_later(_STUCK_SECONDS, give_up).cancel)
        made = Cluster(stack, broker_port, uuid.uuid4().hex, short_dir)
        stack.push_async_callback(made.stop)
        yield made
    assert not [record for record in caplog.get_records("call") if record.exc_info]
