"""Clusters on a real nats-server. Its TTLs follow the real clock, so these tests do too."""

import asyncio
import contextlib
import uuid

import pytest
import uvloop

from tests.net.cluster.rig import Cluster

_STUCK_SECONDS = 30


def pytest_asyncio_loop_factories(config, item):
    return {"uvloop": uvloop.new_event_loop}


@pytest.fixture(autouse=True)
def needs_the_broker(nats_server):
    """So that every test here is `slow`, and is skipped where there is no broker."""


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
