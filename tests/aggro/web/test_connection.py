"""The JavaScript client's connection, in a browser."""

import pytest

# Keeps every socket, so that a test can break one as a network would.
PRELUDE = """
const { Connection } = await import("/client/connection.js");
const sockets = [], statuses = [];
window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); sockets.push(this); }
};
const connect = (options) => {
  const game = new Connection(url, { retrySeconds: 0.01, ...options });
  game.on("status", ({ status }) => statuses.push(status));
  return game;
};
const codeOf = (promise) => promise.then(() => "ok", (error) => error.code);
const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));
"""


@pytest.fixture
def run(page, served):
    # First, since the browser asks for an icon as soon as the page is there.
    page.route("**/favicon.ico", lambda route: route.fulfill())
    # Any page of the server's will do, and this one costs nothing to draw.
    page.goto(f"{served.page}client/protocol.d.ts")
    return lambda code: page.evaluate(
        f"""(url) => Promise.race([
          (async () => {{ {PRELUDE} {code} }})(),
          new Promise((_, fail) => setTimeout(fail, 20000, "it did not finish")),
        ])""",
        served.url,
    )


def test_after_a_break_it_resumes_the_same_unit_with_its_cooldowns(run):
    assert run("""
      const game = connect();
      const { id } = await game.join({ name: "una", unit: "adept", zone: "den" });
      const lump = await game.waitFor(() => game.world.enemies()[0]);
      await game.send({ op: "cast", skill: "zap", target: lump.id });
      await game.next("damage");
      const inFlight = codeOf(game.send({ op: "stop" }));
      sockets[0].close();
      await game.next("status");
      const meanwhile = await codeOf(game.send({ op: "stop" }));
      await game.next("welcome");
      const again = await game.waitFor(() => game.world.units.get(lump.id));
      return [
        statuses, await inFlight, meanwhile, game.world.me.id === id, again !== lump,
        again.standing.hate, game.world.ready("zap"), game.world.ready("gird"),
      ];
    """) == [
        ["connecting", "playing", "reconnecting", "playing"],
        *("disconnected", "disconnected", True, True, 40, False, True),
    ]


def test_a_link_that_goes_silent_is_given_up_for_a_new_one(run):
    assert run("""
      const game = connect({ pingSeconds: 0.05, timeoutSeconds: 1 });
      await game.join({ name: "val", zone: "den" });
      await game.waitFor(() => game.latency);
      sockets[0].send = () => {};
      const { cause } = await game.next("status");
      await game.next("welcome");
      return [cause.message, game.status];
    """) == ["the server does not answer", "playing"]


def test_when_a_welcome_is_lost_it_waits_for_its_own_name(run, served):
    run("""
      window.game = connect({ maxRetrySeconds: 0.05 });
      window.joining = game.join({ name: "flo", zone: "den" });
      // Half open: the client takes it for broken, and the server does not know.
      sockets[0].close = () => {};
      sockets[0].onmessage = () => sockets[0].onclose({ code: 1006, reason: "" });
      await game.waitFor(() => sockets.length > 2);
    """)
    served.admin("kick", name="flo")
    assert run("return (await joining).name;") == "flo"


def test_it_does_not_come_back_when_replaced_or_refused(run):
    assert run("""
      const [first, second, third] = [connect(), connect(), connect()];
      const welcome = first.next("welcome");
      await first.join({ name: "gil", zone: "den" });
      const ended = first.next("status");
      await second.join({ name: "gil", resume: (await welcome).resume });
      const refusal = await codeOf(third.join({ name: "hal", unit: "mite" }));
      const { status, cause } = await ended;
      await sleep(0.1);
      return [status, cause.message, refusal, third.status, sockets.length];
    """) == ["closed", "replaced", "unknown_unit", "closed", 3]


def test_it_waits_longer_after_each_failure_up_to_a_limit(run):
    waits = run("""
      const [waits, wait] = [[], setTimeout];
      const game = new Connection(url + "-not-here", { retrySeconds: 1, maxRetrySeconds: 4 });
      window.setTimeout = (action, ms) => {
        if (ms >= 10000) return wait(action, ms);
        return wait(waits.push(ms / 1000) < 5 ? action : () => game.close(), 0);
      };
      await codeOf(game.join({ name: "ivy" }));
      return waits;
    """)
    assert all(most / 2 <= wait <= most for wait, most in zip(waits, (1, 2, 4, 4, 4), strict=True))
