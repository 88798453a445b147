import orjson
import pytest

from aggro.web.pages import client_page, console_page
from protocol.schema import protocol_schema


def test_the_game_port_publishes_the_protocol():
    assert orjson.loads(client_page("/protocol.schema.json").body) == protocol_schema()
    assert b"export interface WelcomeEvent" in client_page("/client/protocol.d.ts").body


@pytest.mark.parametrize(
    "path",
    [
        "",
        "/play",
        "/client/",
        "/client/../../pages.py",
        "/console/main.js",
        "/plotly.min.js",
        "/\0",
    ],
)
def test_the_game_port_serves_nothing_else(path):
    assert client_page(path) is None


def test_each_port_has_its_own_page():
    assert b"play/main.js" in client_page("/").body
    assert b"console/main.js" in console_page("/").body
    assert console_page("/play/main.js") is None
