"""A server's flags, its environment, its keys and its log, in real processes."""

import signal
import ssl

import orjson
import pytest
import trustme
from websockets.sync.client import connect

from tests.support.command import run, running

pytestmark = pytest.mark.slow


def test_a_server_set_up_from_the_environment_alone(short_dir, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(short_dir / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        short_dir / "s.pem"
    )
    for name, value in {
        "PORT": "1",
        "DATA": "var",
        "ADMIN_PORT": "0",
        "LOG_FORMAT": "json",
        "TLS_CERT": "s.pem",
        "MAX_NAME_CHARS": "3",
    }.items():
        monkeypatch.setenv(f"AGGRO_{name}", value)
    token = run(short_dir, "token", "ann", "--unit", "tank", "--level", 4).stdout.strip()
    with running(short_dir, "serve", "--port", "0") as server:
        log = [orjson.loads(server.stderr.readline())["message"] for _ in range(5)]
        url = log[0].split()[1]
        trusting = ssl.create_default_context(cafile=short_dir / "ca.pem")
        with connect(url, ssl=trusting, proxy=None) as client:
            client.send(orjson.dumps({"op": "join", "protocol": 1, "token": token}).decode())
            welcome = orjson.loads(client.recv(20))["events"][0]
        assert (welcome["name"], welcome["unit"], welcome["level"]) == ("ann", "tank", 4)
        port = ["--url", log[3].split()[-1], "--ca", "ca.pem"]
        done = run(short_dir, "admin", *port, "--json", "set-character", "ann", "--level", 5)
        assert orjson.loads(done.stdout)["level"] == 5
        server.send_signal(signal.SIGHUP)
        assert "read s.pem again" in server.stderr.readline()
        server.terminate()
        assert server.wait(5) == 0
    for secret in ("token.secret", "admin.token"):
        assert (short_dir / "var" / secret).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("arguments", "environment", "cause"),
    [
        ("serve", {"AGGRO_GUESTS": "maybe"}, "AGGRO_GUESTS: 'maybe' is neither"),
        ("serve --token-key junk", {}, "at least 32 bytes"),
        ("serve --tls-cert junk", {}, "cannot use junk for TLS"),
        ("serve --admin-port 0", {"AGGRO_ADMIN_TOKEN_FILE": "junk"}, "at least 16"),
        ("serve --port 0 --record no/where", {}, "cannot record to no/where"),
        ("token a/b", {}, "may not contain"),
    ],
)
def test_bad_settings_are_explained(short_dir, arguments, environment, cause):
    (short_dir / "junk").write_text("junk")
    done = run(short_dir, *arguments.split(), **environment)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
