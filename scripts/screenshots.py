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
DEMO = [sys.executable, "-m", "aggro", "demo", "--port", "0", "--seed", "1", "--seconds", "110"]
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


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
    game = browser.new_page(viewport={"width": 1280, "height": 720})
    game.goto(play)
    game.locator(".card", has_text="Mage").click()
    game.get_by_label("Name").fill("newcomer")
    game.get_by_role("button", name="Enter the world").click()
    until(game, "game.world.enemies().some(unit => unit.hp < 0.9 * unit.maxHp)")
    for _ in range(5):
        game.keyboard.press("1")
        game.wait_for_timeout(1600)
    game.keyboard.press("2")
    game.mouse.move(800, 340)
    game.keyboard.press("2")
    game.wait_for_timeout(1150)
    game.screenshot(path=IMAGES / "client.png")
    game.close()

    page = browser.new_page(viewport={"width": 1440, "height": 860})
    page.goto(console)
    tomb = page.locator("#zones option", has_text="tomb").first.get_attribute("value")
    page.get_by_label("Zone", exact=True).select_option(tomb)
    page.locator("#summary", has_text="frenzy").wait_for(timeout=60_000)
    page.wait_for_timeout(4500)
    page.screenshot(path=IMAGES / "console.png")


def until(page: Page, condition: str) -> None:
    while not page.evaluate(f"Boolean(window.game?.world.me && {condition})"):
        page.wait_for_timeout(100)


if __name__ == "__main__":
    main()
