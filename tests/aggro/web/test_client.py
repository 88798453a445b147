"""The playable page, used as a player would."""

import re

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
LINE_TO_ANOTHER, LINE_TO_ME = "#ffb347", "#ff4a3a"


def enter(page, served, name, unit, party):
    page.add_init_script(SPY)
    page.goto(served.page)
    page.locator(".card", has_text=unit).click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Start at").select_option(label="Den: Door")
    page.get_by_label("Party").fill(party)
    page.keyboard.press("Enter")
    expect(page.locator("#me .name")).to_have_text(name)


def click_ground(page, x, y, up=0):
    across, down = page.evaluate("at => scene.camera.toScreen(at)", [x, y])
    page.mouse.click(across, down - up)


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
    page.get_by_role("button", name="Rise again").click()
    expect(page.locator("#me .health")).to_contain_text("1,000 / 1,000")
    served.admin("kick", name="ann")
    expect(page.locator("#problem")).to_have_text("An operator removed you from the game.")


def test_a_casters_bars_buffs_and_threat_meter_and_a_hostile_name(page, served, seat):
    seat(served, HOSTILE, "b")
    served.admin("set_hate", name="den:b/lump", target=HOSTILE, value=1000)
    enter(page, served, "bea", "Adept", "b")
    page.keyboard.press("Tab")
    expect(page.locator("#target .aim")).to_have_text(f"Attacking {HOSTILE}")
    expect(page.locator("#target .cast")).to_contain_text("Brood")

    page.keyboard.press("1")
    meter = page.locator(".threat")
    expect(meter).to_have_text(re.compile("#2lump1,061 to pull40 hate · pulls at 1,101"))
    expect(page.locator("#me .mana")).to_contain_text("150 / 200")
    page.keyboard.press("1")
    expect(page.locator("#complaint")).to_have_text("Not ready yet")

    page.get_by_role("button", name="Hail").click()
    click_ground(page, 8, -1)
    expect(page.locator("#log")).to_contain_text("bea hits lump with Hail for 7")
    page.keyboard.down("4")
    expect(page.locator("#casting")).to_contain_text("Coil")
    page.keyboard.up("4")
    expect(page.locator("#log")).to_contain_text("with Coil for 9")

    assert {LINE_TO_ANOTHER, LINE_TO_ME} & set(drawn(page, "strokes")) == {LINE_TO_ANOTHER}
    served.admin("set_hate", name="den:b/lump", target="bea", value=1101)
    expect(meter).to_contain_text("#1lumpYou have aggro")
    assert LINE_TO_ME in drawn(page, "strokes")

    page.locator("#party button").click()
    page.keyboard.press("3")
    expect(page.locator("#target .buff")).to_have_attribute("title", "Girded")
    served.admin("kill", name=HOSTILE)
    expect(page.locator("#log")).to_contain_text(f"{HOSTILE} dies")
    expect(page.locator("#party .name")).to_have_text(HOSTILE)
    expect(page.locator("img, a")).to_have_count(0)


def test_a_name_that_is_taken_is_explained_but_a_reload_takes_the_same_unit(page, served, seat):
    seat(served, "cy", "c")
    page.goto(served.page)
    page.get_by_label("Name").fill("cy")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("'cy' is already here")
    page.get_by_label("Name").fill("cyd")
    page.keyboard.press("Enter")
    expect(page.locator("#me .name")).to_have_text("cyd")
    before = page.evaluate("game.world.me.id")
    page.reload()
    page.get_by_role("button", name="Enter the world").click()
    expect(page.locator("#me .name")).to_have_text("cyd")
    assert page.evaluate("game.world.me.id") == before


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
