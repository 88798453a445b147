"""Takes the pictures in docs/images from a real demo. It needs chromium and pngquant.

.venv/bin/python scripts/screenshots.py
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

IMAGES = Path(__file__).parent.parent / "docs" / "images"
DEMO = [sys.executable, "-m", "aggro", "demo", "--port", "0", "--seed", "1", "--seconds", "300"]
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# With no GPU, sixty frames a second would starve the demo.
FEWER_FRAMES = "window.requestAnimationFrame = (draw) => setTimeout(draw, 60)"
WALK_TO_THE_KING = """() => {
  const walk = setInterval(() => {
    const fighting = game.world.enemies().some((unit) => unit.state === "combat");
    if (game.world.encounters.size) clearInterval(walk);
    else game.send(fighting ? { op: "stop" } : { op: "move", to: [45, 9] }).catch(() => {});
  }, 500);
}"""
TELEGRAPH_IS_HALF_FULL = """game.world.telegraphs().some(({ caster, area, end }) =>
  game.world.isHostile(caster) && area.shape === "cone" && end - game.world.now() < 0.8)"""


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on the PATH")
    pngquant = shutil.which("pngquant") or sys.exit("pngquant is not on the PATH")
    IMAGES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(DEMO, cwd=folder, stdout=subprocess.PIPE, text=True) as demo,
        sync_playwright() as playwright,
    ):
        try:
            assert demo.stdout is not None
            greeting = "".join(demo.stdout.readline() for _ in range(3))
            play, console = re.findall(r"http://\S+", greeting)
            take_pictures(
                playwright.chromium.launch(executable_path=chromium, args=FLAGS), play, console
            )
        finally:
            demo.terminate()
    subprocess.run([pngquant, "--force", "--ext", ".png", *IMAGES.glob("*.png")], check=True)


def take_pictures(browser: Browser, play: str, console: str) -> None:
    game = enter(browser, play, "newcomer", "Meadow: Gate")
    until(game, "game.world.enemies().some(unit => unit.hp < 0.9 * unit.maxHp)")
    for _ in range(4):
        game.keyboard.press("1")
        game.wait_for_timeout(1600)
    game.keyboard.press("2")
    game.mouse.move(800, 340)
    game.keyboard.press("2")
    game.wait_for_timeout(1150)
    game.screenshot(path=IMAGES / "client.png")
    game.close()

    # Bots go in with a newcomer, follow it, and do the fighting.
    game = enter(browser, play, "visitor", "Tomb: Stairs")
    game.evaluate(WALK_TO_THE_KING)
    until(game, f"game.world.fields.size && {TELEGRAPH_IS_HALF_FULL}")
    game.screenshot(path=IMAGES / "tomb.png")

    page = browser.new_page(viewport={"width": 1440, "height": 860})
    page.goto(console)
    page.get_by_label("Zone", exact=True).select_option("tomb:visitor")
    page.locator("#hate-plot .js-line").first.wait_for(state="attached")
    page.wait_for_timeout(4500)
    page.screenshot(path=IMAGES / "console.png")


def enter(browser: Browser, play: str, name: str, place: str) -> Page:
    game = browser.new_page(viewport={"width": 1280, "height": 720})
    game.add_init_script(FEWER_FRAMES)
    game.goto(play)
    game.locator(".card", has_text="Mage").click()
    game.get_by_label("Name").fill(name)
    game.get_by_label("Start at").select_option(label=place)
    game.get_by_role("button", name="Enter the world").click()
    until(game, "true")
    return game


def until(page: Page, condition: str) -> None:
    while not page.evaluate(f"Boolean(window.game?.world.me && {condition})"):
        page.wait_for_timeout(100)


if __name__ == "__main__":
    main()
