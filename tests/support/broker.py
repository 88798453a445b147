"""A real nats-server on loopback, which the tests share."""

import os
import subprocess

import pytest

from aggro.cli.supervision.private_broker import find_nats_server, free_port
from tests.net.cluster.rig import wait_for_port


@pytest.fixture(scope="session")
def nats_server():
    program = find_nats_server()
    if program is None:
        if os.environ.get("AGGRO_REQUIRE_TOOLS"):
            pytest.fail("nats-server is required, and was not found")
        pytest.skip("the cluster's tests need nats-server: apt install nats-server")
    return program


@pytest.fixture(scope="session")
def broker_port(nats_server, tmp_path_factory):
    port, folder = free_port("127.0.0.1"), tmp_path_factory.mktemp("nats")
    command = [nats_server, "-a", "127.0.0.1", "-p", str(port), "-js", "-sd", folder]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as broker:
        try:
            wait_for_port(port)
            yield port
        finally:
            broker.kill()
