"""The console, used as an operator would."""

import re
import shutil
from contextlib import closing

import orjson
from playwright.sync_api import expect

from net.replay.recording import open_recording
from tests.aggro.web.conftest import HOSTILE
from tests.support.browser import aggro, until

# Notes the radius of every circle on the map.
SPY = """
window.radii = new Set();
const { arc, clearRect } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  arc(x, y, radius, ...rest) { radii.add(radius); arc.call(this, x, y, radius, ...rest); },
  clearRect(...box) { radii.clear(); clearRect.apply(this, box); },
});
"""


def without_plots(page):
    """plotly.js costs seconds to load, and the rest of the page must not wait for it."""
    page.route("**/plotly.min.js", lambda _: None)


def choose(page, name):
    page.locator("#units button", has=page.get_by_text(name, exact=True)).click()
    expect(page.locator("#summary b")).to_have_text(name)


def tab(page, name):
    page.locator("#tabs").get_by_text(name).click()


def order(page, op, **fields):
    form = page.locator(f"[data-op={op}]")
    for name, value in fields.items():
        form.get_by_label(name, exact=True).fill(value)
    form.get_by_role("button").click()


def test_it_needs_the_token_and_then_steers(page, served, seat):
    without_plots(page)
    seat(served, "kim", "k")
    page.goto(f"{served.console}#token=wrong")
    expect(page.locator("#login-problem")).to_contain_text("not this server's admin token")
    expect(page.locator("#console")).to_be_hidden()
    page.get_by_label("Admin token").fill(served.admin_token)
    page.keyboard.press("Enter")
    page.get_by_label("Zone", exact=True).select_option("den:k")
    # The map has turned to this zone once the list has.
    expect(page.locator("#units")).to_contain_text("kim")
    tab(page, "Steer")
    page.locator("#map").click(position={"x": 40, "y": 90})
    order(page, "spawn", unit="lumpy")
    expect(page.locator("#outcome")).to_contain_text("did you mean 'lump'?")
    x, y = (page.locator(f"[data-op=spawn] [name={axis}]").input_value() for axis in "xy")
    assert float(x) < 0 < float(y)
    page.locator("[data-op=spawn] [name=unit]").fill("mite")
    page.get_by_role("button", name="Spawn in den:k").dblclick(delay=120)
    expect(page.locator("#outcome")).to_contain_text("Spawned den:k/mite")
    order(page, "spawn", unit="lump", name="fresh", x="-3", y="3")
    choose(page, "fresh")
    assert len(served.admin("units", zone="den:k", find="mite")) == 2

    order(page, "teleport", x="3", y="")
    expect(page.locator("#outcome")).to_have_text("Teleport den:k/fresh failed: give both x and y")
    order(page, "teleport", y="1e9")
    expect(page.locator("#outcome")).to_contain_text("failed: y should be less than")
    order(page, "teleport", x="3", y="4")
    expect(page.locator("#summary")).to_contain_text("at 3.0, 4.0")
    order(page, "set_hate", target="kim", value="77")
    until(lambda: served.admin("inspect", name="fresh")["hate"] == {"kim": 77})
    order(page, "reset")
    until(lambda: served.admin("inspect", name="fresh")["hate"] == {})
    order(page, "kill")
    expect(page.locator("#outcome")).to_have_text("Killed den:k/fresh.")
    order(page, "reload")
    expect(page.locator("#outcome")).to_contain_text("0 added, 0 removed")

    served.admin("teleport", name="kim", zone="crypt", instance="k", to=[9, 0])
    page.get_by_label("Zone", exact=True).select_option("crypt:k")
    tab(page, "Zone")
    expect(page.locator("#zone-rest")).to_contain_text("wellto yard")
    page.get_by_role("button", name="Close gate").click()
    expect(page.locator("#outcome")).to_have_text("Closed gate in crypt:k.")
    assert served.admin("map", zone="crypt:k")["doors"] == {"gate": False}
    served.admin("set_hate", name="crypt:k/warlord", target="kim", value=5)
    page.get_by_role("button", name="Wipe throne").click()
    expect(page.locator("#encounters")).to_contain_text("throne wiped")
    expect(page.locator("#doors")).to_contain_text("gate open")

    # Find looks in every zone, and a reload comes back to what it found.
    seat(served, "kit", "k2")
    page.get_by_label("Find a unit").fill("kit")
    expect(page.locator("#units .where")).to_have_text(["den:k2"])
    page.keyboard.press("Enter")
    expect(page.locator("#summary b")).to_have_text("kit")
    page.reload()
    expect(page.locator("#summary b")).to_have_text("kit")
    tab(page, "Steer")
    expect(page.locator("[name=equipment]")).to_have_value("charm")
    order(page, "set_character", level="3", skills="strike, zap")
    expect(page.locator("#outcome")).to_contain_text(
        "kit: level 1 → 3; equipment still charm; skills strike → strike, zap."
    )

    # When the instance closes, nothing takes its place, though there is a fight elsewhere.
    served.admin("set_hate", name="crypt:k/warlord", target="kim", value=5)
    order(page, "kick")
    expect(page.locator("#summary")).to_have_text("The zone den:k2 has closed.")
    expect(page.get_by_label("Zone", exact=True)).to_have_value("den:k2")
    expect(page.locator("[data-op=kill]")).to_be_hidden()


def test_it_shows_a_fight_and_why_and_a_hostile_name_stays_text(page, served, seat):
    def hate(target, value):
        served.admin("set_hate", name="den:l/lump", target=target, value=value)

    rival = HOSTILE + "2"
    seat(served, rival, "l")
    lee = seat(served, "lee", "l", unit="adept")
    hate("lee", 1000)
    hate(rival, 1101)
    page.add_init_script(SPY)
    page.goto(f"{served.console}#token={served.admin_token}")
    page.get_by_label("Zone", exact=True).select_option("den:l")
    assert page.url == served.console

    # The monster that is fighting is chosen for the reader.
    expect(page.locator("#state .entry")).to_have_text([f"{rival} ◂ target1,101", "lee1,000"])
    expect(page.locator("#state .node")).to_contain_text("cast brood")
    # The two largest circles are the leash and the sight.
    page.wait_for_function(
        "() => (([a, b]) => Math.abs(a / b - 25 / 6) < 0.001)([...radii].sort((a, b) => b - a))"
    )
    expect(page.locator("#hate-plot .js-line")).to_have_count(2)
    expect(page.locator("#hate-plot .point")).to_have_count(2)
    page.locator("#hate-plot .point").last.hover(force=True)
    expect(page.get_by_role("tooltip")).to_contain_text(f"from lee to {rival}")
    expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    expect(page.locator(".retarget").first).to_contain_text(f"from lee to {rival}")
    expect(page.locator("#load-plot .js-line").first).to_be_attached()
    tab(page, "Why")
    expect(page.locator("#answer")).to_contain_text("1,101 ÷ 1,000 is above 110%")

    page.locator(".unit", has_text="lee").get_by_role("checkbox").check()
    hate(rival, 0)
    lee("cast", skill="gird", target=served.admin("inspect", name=rival)["id"])
    hate("lee", 0)
    expect(page.locator("#mail p")).to_have_text([re.compile("clearlump → lee")])
    choose(page, "lee")
    expect(page.locator("#mail p")).to_have_text([re.compile("clearlump → lee")])
    hate(rival, 5)

    choose(page, rival)
    tab(page, "State")
    expect(page.locator("#state .chips")).to_have_text("lump")
    expect(page.locator("#state")).to_contain_text("girded from lee")
    tab(page, "Stats")
    expect(page.locator("#stats")).to_contain_text(
        "armor15base3item charm+7buff girded, from lee+50%"
    )
    page.locator("#stats").get_by_text("armor", exact=True).click()
    expect(page.locator("#answer")).to_contain_text("from the item charm")
    expect(page.locator("img, a")).to_have_count(0)


def test_it_tells_of_workers_problems_and_silence_and_keeps_units_apart(page, served, seat):
    """Between the page and the server, the answers are given the marks of a sick cluster."""
    trouble = {"silent": False, "problems": {}}

    def as_cluster(line):
        reply = orjson.loads(line)
        result = reply.get("result")
        if isinstance(result, dict) and "pid" in result:
            worker = {"name": "w-1", "zones": ["yard"], "players": 0, "tick_ms_median": 1}
            result |= {"workers": [worker], "problems": trouble["problems"]}
        elif isinstance(result, dict) and "units" in result:
            for index, unit in enumerate(result["units"]):
                unit["id"] = index
        return orjson.dumps(reply).decode()

    def relay(socket):
        socket.connect_to_server().on_message(
            lambda lines: (
                trouble["silent"] or socket.send("\n".join(map(as_cluster, lines.splitlines())))
            )
        )

    page.route_web_socket("**/admin", relay)
    without_plots(page)
    seat(served, "ned", "n")
    seat(served, "oda", "o")
    page.goto(f"{served.console}#token={served.admin_token}")
    for zone, player in ("den:n", "ned"), ("den:o", "oda"):
        page.get_by_label("Zone", exact=True).select_option(zone)
        expect(page.locator("#units span")).to_have_text([player, "lump", "runt"])
    expect(page.locator("#workers")).to_have_text("w-10 players · 1 msyard")

    choose(page, "lump")
    served.admin("set_hate", name="den:n/lump", target="ned", value=5)
    served.admin("set_hate", name="den:o/lump", target="oda", value=5)
    expect(page.locator("#mail")).to_contain_text("lump → oda")
    expect(page.locator("#mail")).not_to_contain_text("ned")

    expect(page.locator("#status")).to_have_text("Live")
    trouble["problems"] = {"broker": "it is down"}
    expect(page.locator("#problems")).to_have_text("broker: it is down")
    expect(page.locator("#status")).to_have_text("Degraded")
    trouble["silent"] = True
    expect(page.locator("#status")).to_have_text("Not answering")


def test_a_recording_can_be_sought_stepped_and_played(page, served, seat, short_dir):
    def kill_in(zone):
        return next((each for each in served.admin("kills")["kills"] if each["zone"] == zone), None)

    def recorded_ticks():
        with closing(open_recording(recording)) as opened:
            return opened.last_tick

    max_does = seat(served, "max", "m")
    for value in (10, 20):
        served.admin("set_hate", name="den:m/lump", target="max", value=value)
    changes = served.admin("history", name="den:m/lump")["changes"]
    first, second = (round(20 * change["t"]) for change in changes)
    recording = served.folder / "run.rec"
    max_does("attack", target=served.admin("inspect", name="den:m/runt")["id"], chase=True)
    kill = until(lambda: kill_in("den:m"))
    now = served.admin("stats")["tick"]
    until(lambda: recorded_ticks() >= now)

    arguments = (shutil.copy(recording, short_dir), "--console", "--tick", str(second))
    with aggro(short_dir, "replay", *arguments, ready="Ctrl-C") as log:
        without_plots(page)
        page.goto(re.search(r"http://\S+", log)[0])
        page.get_by_label("Zone", exact=True).select_option("den:m")
        entry, position = page.locator("#state .entry"), page.locator("#position")
        expect(entry).to_have_text("max ◂ target20")
        expect(page.locator("#tabs").get_by_text("Steer")).to_be_hidden()
        page.get_by_label("Back one tick").click()
        expect(entry).to_have_text("max ◂ target10")
        page.get_by_label("Time").fill(str(first - 1))
        expect(entry).to_have_count(0)
        expect(position).to_contain_text(f"{(first - 1) / 20:.2f} /")
        page.get_by_label("On one tick").click()
        expect(entry).to_have_text("max ◂ target10")
        expect(page.locator("#mail")).to_contain_text("establishlump → max")
        mail = page.locator("#mail").inner_text()
        page.get_by_role("button", name="Play").click()
        expect(position).to_have_text(re.compile(r"^(\S+) / \1 s$"))
        expect(page.locator("#pause")).to_have_text("Play")
        expect(page.locator("#problems")).to_contain_text("This recording is cut off")
        page.get_by_label("Go to").fill("teatime")
        page.keyboard.press("Enter")
        expect(page.locator("#problems")).to_contain_text("teatime")
        page.locator(".retarget").click()
        expect(position).to_contain_text(f"{first / 20:.2f} /")
        expect(page.locator("#mail")).to_have_text(mail, use_inner_text=True)
        page.get_by_label("Go to").fill(kill["id"])
        page.keyboard.press("Enter")
        expect(page.locator(".unit", has_text="runt")).to_contain_text("dead")
