"""The playable page, used as a player would."""

import math
import re
from itertools import combinations

from playwright.sync_api import expect

from net.auth.tokens import TokenKey
from tests.aggro.web.conftest import HOSTILE, WORLD
from tests.support.browser import serving, until

# Notes what is drawn on canvases, where no locator can look.
SPY = """
window.drawn = { texts: new Set(), strokes: new Set() };
const { fillText, stroke } = CanvasRenderingContext2D.prototype;
Object.assign(CanvasRenderingContext2D.prototype, {
  fillText(text, ...rest) { drawn.texts.add(text); fillText.call(this, text, ...rest); },
  stroke(...path) { drawn.strokes.add(this.strokeStyle); stroke.apply(this, path); },
});
"""
# The box of each part of the HUD and of the player's own figure, and the smallest text.
LAYOUT = """() => {
  const parts = ["#me .frame", "#target .frame", "#party .frame", "#where", "#meter", "#actions",
    "#chronicle", "#help"];
  const boxes = {};
  for (const part of parts.filter((part) => document.querySelector(part).checkVisibility())) {
    const { left, top, right, bottom } = document.querySelector(part).getBoundingClientRect();
    boxes[part] = [left, top, right, bottom];
  }
  const { chest: [x, y], height } = scene.sprite(game.world.me);
  boxes.player = [x - height / 2, y - height, x + height / 2, y + height / 2];
  const sizes = [...document.querySelectorAll("#hud *")]
    .filter((each) => each.checkVisibility() && each.textContent)
    .map((each) => parseFloat(getComputedStyle(each).fontSize) * each.currentCSSZoom);
  return { boxes, smallest: Math.min(...sizes) };
}"""
# In the page, since from outside the short cast might be over before the key came.
TAP_4_WHILE_HUMMING = """async () => {
  await game.send({ op: "cast", skill: "hum" });
  for (const type of ["keydown", "keyup"])
    dispatchEvent(new KeyboardEvent(type, { code: "Digit4" }));
}"""
# The prediction then runs well ahead of the server. Later commands keep their order.
DELAY_THE_FIRST_MOVE = """
const { send } = WebSocket.prototype;
let late;
WebSocket.prototype.send = function (data) {
  if (data.includes('"move"')) late ??= new Promise((resolve) => setTimeout(resolve, 600));
  if (late) late.then(() => send.call(this, data));
  else send.call(this, data);
};
"""
WALL_TOP = [0x1B, 0x1A, 0x24]
LINE_TO_ANOTHER, LINE_TO_ME, CROSSHAIRS = "#ffb347", "#ff4a3a", "#ff3d6e"


def fill_in(page, served, name, unit, party, place="Den: Door"):
    page.add_init_script(SPY)
    page.goto(served.page)
    page.locator(".card", has_text=unit).click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Start at").select_option(label=place)
    page.get_by_label("Party").fill(party)
    page.keyboard.press("Enter")


def enter(page, served, name, *choices):
    fill_in(page, served, name, *choices)
    expect(page.locator("#me .name")).to_have_text(name)


def click_ground(page, x, y, up=0):
    across, down = page.evaluate("at => scene.camera.toScreen(at)", [x, y])
    page.mouse.click(across, down - up)


def colour_at(page, x, y):
    look = """at => {
      const [x, y] = scene.camera.toScreen(at).map((each) => each * devicePixelRatio);
      return [...scene.canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
    }"""
    return page.evaluate(look, [x, y])


def drawn(page, what):
    return page.evaluate(f"[...drawn.{what}]")


def test_a_player_walks_kills_dies_rises_and_is_kicked(page, served):
    def me():
        return served.admin("inspect", name="ann")

    enter(page, served, "ann", "Fighter", "a")
    click_ground(page, 2, -2)
    until(lambda: [round(each) for each in me()["at"]] == [2, -2])
    page.keyboard.down("w")
    until(lambda: me()["at"][1] > -1)
    page.keyboard.up("w")
    until(lambda: not page.evaluate("game.world.me.moving"))
    assert round(me()["at"][0]) == 2

    served.admin("teleport", name="ann", to=[0, 0])
    until(lambda: page.evaluate("Math.hypot(...scene.camera.at) < 0.1"))
    click_ground(page, -9, 3, up=20)
    expect(page.locator("#target .name")).to_have_text("runt")
    expect(page.locator("#log")).to_contain_text("runt is slain by ann")
    expect(page.locator("#target .health")).to_contain_text("Dead")
    assert "20" in drawn(page, "texts")

    # With nothing alive selected and out of range, a skill finds an enemy and walks up to it.
    page.keyboard.press("1")
    expect(page.locator("#log")).to_contain_text("ann hits lump with Strike for 30")

    served.admin("kill", name="ann")
    expect(page.get_by_role("button", name="Rise again")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("#log")).to_contain_text("ann rises again")
    expect(page.locator("#me .health")).to_contain_text("1,000 / 1,000")
    served.admin("kick", name="ann")
    expect(page.locator("#problem")).to_have_text("An operator removed you from the game.")


def test_a_skill_that_walks_into_range_lands_though_the_prediction_is_ahead(page, served):
    page.add_init_script(DELAY_THE_FIRST_MOVE)
    enter(page, served, "lag", "Fighter", "lag")
    page.keyboard.press("1")
    expect(page.locator("#log")).to_contain_text("with Strike for 30")


def test_a_casters_bars_buffs_and_threat_meter_and_a_hostile_name(page, served, seat):
    seat(served, HOSTILE, "b")
    served.admin("set_hate", name="den:b/lump", target=HOSTILE, value=1000)
    enter(page, served, "bea", "Adept", "b")
    page.keyboard.press("Tab")
    expect(page.locator("#target .aim")).to_have_text(f"Attacking {HOSTILE}")
    expect(page.locator("#target .cast")).to_contain_text("Brood")

    # With no weapon, a click on an enemy casts the first skill that is for one.
    click_ground(page, 8, 0, up=20)
    meter = page.locator(".threat")
    expect(meter).to_have_text(re.compile("#2lump1,061 to pull40 hate · pulls at 1,101"))
    expect(page.locator("#me .mana")).to_contain_text("150 / 200")
    page.keyboard.press("1")
    expect(page.locator("#complaint")).to_have_text("Not ready yet")

    page.get_by_role("button", name="Hail").click()
    click_ground(page, 8, -1)
    expect(page.locator("#log")).to_contain_text("bea hits lump with Hail for 7")

    # A charge is let go away from its button, and then while it waits for another cast.
    coils = page.locator("#log p", has_text="with Coil for 9")
    page.get_by_role("button", name="Coil").hover()
    page.mouse.down()
    expect(page.locator("#casting")).to_contain_text("Coil")
    page.mouse.move(500, 200)
    page.mouse.up()
    expect(coils).to_have_count(1)
    page.evaluate(TAP_4_WHILE_HUMMING)
    expect(coils).to_have_count(2)

    assert {LINE_TO_ANOTHER, LINE_TO_ME} & set(drawn(page, "strokes")) == {LINE_TO_ANOTHER}
    served.admin("set_hate", name="den:b/lump", target="bea", value=1101)
    expect(meter).to_contain_text("#1lumpYou have aggro")
    assert LINE_TO_ME in drawn(page, "strokes")

    page.locator("#party button").click()
    page.keyboard.press("3")
    page.locator("#target .buff").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("from bea")
    served.admin("kill", name=HOSTILE)
    expect(page.locator("#log")).to_contain_text(f"{HOSTILE} dies")
    page.keyboard.press("3")
    expect(page.locator("#complaint")).to_have_text(
        f"{HOSTILE} has fallen, and Gird is for the living"
    )
    expect(page.locator("#me .buff")).to_have_count(0)
    expect(page.locator("#party .name")).to_have_text(HOSTILE)
    expect(page.locator("img, a")).to_have_count(0)


def test_a_reload_in_a_fight_goes_on_with_the_same_unit_and_the_lobby_remembers(page, served, seat):
    seat(served, "cy", "c")
    fill_in(page, served, "cy", "Nurse", "c")
    expect(page.locator("#problem")).to_contain_text("Somebody is already playing as cy")
    page.get_by_label("Name").fill("cyd")
    page.keyboard.press("Enter")
    expect(page.locator("#me .name")).to_have_text("cyd")
    served.admin("spawn", unit="seer", name="seer", at=[-5, -3], zone="den:c")
    served.admin("set_hate", name="den:c/seer", target="cyd", value=5)
    expect(page.locator("#log")).to_contain_text("seer begins Doom on cyd")
    before = page.evaluate("game.world.me.id")

    page.reload()
    expect(page.locator("#target .cast")).to_contain_text("Doom ▸ you")
    assert page.evaluate("game.world.me.id") == before
    assert CROSSHAIRS in drawn(page, "strokes")
    page.keyboard.press("Space")
    expect(page.locator("#complaint")).to_contain_text("You have no attack")
    served.admin("reset", name="den:c/seer")
    expect(page.locator("#log")).to_contain_text("seer's Doom is interrupted")

    # Leaving and coming back takes the lingering unit, and brings no old error with it.
    page.get_by_role("button", name="Leave").click()
    page.get_by_role("button", name="Enter the world").click()
    expect(page.locator("#me .name")).to_be_visible()
    assert page.evaluate("game.world.me.id") == before
    expect(page.locator("#complaint")).to_be_empty()

    page.get_by_role("button", name="Leave").click()
    page.reload()
    expect(page.locator(".card", has_text="Nurse").get_by_role("radio")).to_be_checked()
    expect(page.get_by_label("Name")).to_have_value("cyd")
    expect(page.get_by_label("Party")).to_have_value("c")
    expect(page.locator("#problem")).to_be_hidden()

    # A refused token is explained, and is gone, so that the classes come back.
    page.get_by_text("Sign in with a token").click()
    page.get_by_label("Token").fill("nonsense")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("That token was not accepted")
    expect(page.locator("#classes")).to_be_visible()


def test_on_a_phone_nothing_overlaps_text_is_legible_and_a_finger_plays(page, served, seat):
    def finger(kind, locator=None):
        box = locator and locator.bounding_box()
        points = [{"x": box["x"] + 20, "y": box["y"] + 15}] if box else []
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def tap(locator):
        finger("touchStart", locator)
        finger("touchEnd")

    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    page.set_viewport_size({"width": 844, "height": 390})
    seat(served, "dot", "d")
    fill_in(page, served, "dot", "Adept", "d")
    expect(page.locator("#problem")).to_be_in_viewport(ratio=1)
    page.get_by_label("Name").fill("dan")
    page.keyboard.press("Enter")

    tip, zap = page.get_by_role("tooltip"), page.get_by_role("button", name="Zap")
    finger("touchStart", zap)
    expect(tip).to_contain_text("50 mana")
    finger("touchEnd")
    expect(tip).to_be_hidden()
    assert served.admin("inspect", name="dan")["mana"] == 200
    tap(zap)
    expect(page.locator("#target .aim")).to_have_text("Attacking you")
    expect(page.locator("#target .cast")).to_be_visible()
    expect(tip).to_be_hidden()

    for width, height in (390, 720), (844, 390), (960, 600), (1280, 720):
        page.set_viewport_size({"width": width, "height": height})
        until(lambda width=width: page.evaluate("scene.camera.width") == width)
        layout = page.evaluate(LAYOUT)
        assert layout["smallest"] >= 11
        for (one, a), (other, b) in combinations(layout["boxes"].items(), 2):
            apart = a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
            assert apart, f"{one} and {other} overlap at {width} by {height}"
        for name, (left, top, right, bottom) in layout["boxes"].items():
            assert 0 <= left < right <= width and 0 <= top < bottom <= height, name

    page.set_viewport_size({"width": 390, "height": 720})
    expect(page.locator("#log")).to_be_hidden()
    tap(page.get_by_role("button", name="Log"))
    expect(page.locator("#log").get_by_text("with Zap for")).to_be_in_viewport()


def test_in_a_dungeon_walls_telegraphs_the_encounter_rising_and_a_portal(page, served):
    def at():
        return [round(each) for each in served.admin("inspect", name="eve")["at"]]

    enter(page, served, "eve", "Fighter", "e", "Crypt: Stairs")
    page.get_by_role("button", name="Strike").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Deals 30")

    # The wall is painted where it blocks, and a click behind it goes around.
    until(lambda: colour_at(page, -4.5, 1) == WALL_TOP)
    click_ground(page, -7, 0)
    until(lambda: at() == [-7, 0])
    served.admin("teleport", name="eve", to=[8, 2])
    until(lambda: page.evaluate("scene.camera.at[0] > 7.9"))
    calm = colour_at(page, 9.6, 1.6)

    served.admin("set_hate", name="crypt:e/warlord", target="eve", value=5)
    expect(page.locator("#speech")).to_have_text("<b>Kneel</b>")
    expect(page.locator("#log")).to_contain_text("Gate shuts")
    expect(page.locator("#target .cast")).to_contain_text("Sweep")
    until(lambda: colour_at(page, 9.6, 1.6)[0] > calm[0] + 20)
    click_ground(page, 1, 5)
    expect(page.locator("#complaint")).to_have_text("There is no way there")

    served.admin("kill", name="eve")
    expect(page.locator("#herald")).to_have_text("Defeat")
    expect(page.locator("#revival")).to_contain_text("You will rise at the entrance.")
    page.get_by_role("button", name="Rise again").click()
    until(lambda: page.evaluate("Math.hypot(...scene.camera.at) < 0.1"))
    assert "To the Yard" in drawn(page, "texts")
    click_ground(page, 0, -5)
    expect(page.locator("#zone")).to_have_text("Yard")


def test_a_skillshot_its_charges_a_resource_a_field_a_state_and_a_dodge(page, served):
    enter(page, served, "fay", "Reaver", "f")
    served.admin("set_character", name="fay", label="Fay the Bold")
    expect(page.locator("#me .name")).to_have_text("Fay the Bold")
    expect(page.locator("#me .resource")).to_have_text("10 / 50Grit")
    page.keyboard.press("2")
    expect(page.locator("#complaint")).to_have_text("Not enough grit")

    # Aimed far beyond its range, it is thrown from where the player stands.
    hook = page.get_by_role("button", name="Meat Hook")
    hook.click()
    click_ground(page, -12, 4)
    expect(page.locator("#log")).to_contain_text("hits runt with Meat Hook for 3 (fire)")
    expect(hook.locator(".charges")).to_have_text("1")
    expect(page.locator("#target .aim")).to_contain_text("Disarmed")
    assert served.admin("inspect", name="fay")["at"] == [0, 0]

    until(lambda: page.evaluate("Math.hypot(...scene.camera.at) < 1"))
    bare = colour_at(page, 1.2, -1.2)
    page.keyboard.press("2")
    expect(page.locator("#me .resource")).to_have_text("5 / 50Grit")
    until(lambda: math.dist(colour_at(page, 1.2, -1.2), bare) > 30)
    (field,) = served.admin("map", zone="den:f")["fields"]
    assert (field["name"], field["source"], field["at"]) == ("mire", "fay", [0, 0])

    served.admin("buff", name="den:f/runt", buff="nimble")
    hook.click()
    click_ground(page, *served.admin("inspect", name="den:f/runt")["at"], up=40)
    expect(page.locator("#log")).to_contain_text("runt avoids Fay the Bold's Meat Hook (dodge)")


def test_a_token_signs_in_where_guests_may_not_and_a_break_is_shown(page, short_dir):
    with serving(short_dir, WORLD) as served:
        key = TokenKey((short_dir / ".aggro/token.secret").read_bytes())
        token = key.sign({"sub": "dee", "unit": "adept"}, 600)
        page.goto(served.page)
        page.get_by_label("Token").fill("nonsense")
        expect(page.get_by_label("Name")).to_be_hidden()
        page.keyboard.press("Enter")
        expect(page.locator("#problem")).to_contain_text("token")
        page.goto(f"{served.page}#token={token}")
        expect(page.locator("#me .about")).to_have_text("Level 1 Adept")
        assert page.url == served.page
    expect(page.locator("#reconnecting")).to_be_visible()
    page.get_by_role("button", name="Leave").click()
    expect(page.get_by_label("Token")).to_have_value("")

    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("does not answer")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Enter the world")).to_be_enabled()
    expect(page.locator("#problem")).to_be_hidden()
