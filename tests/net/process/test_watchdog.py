import time
from types import SimpleNamespace

from net.process.watchdog import Watchdog


def test_a_stall_between_two_ticks_is_blamed_on_the_zone_at_work(arena):
    def hang(self):
        deadline = time.monotonic() + 10
        while not stalls and time.monotonic() < deadline:
            time.sleep(0.01)

    stalls, zone = [], arena().heroes("a").unit("a").zone
    watchdog = Watchdog([(0.2, stalls.append)])
    with watchdog.running():
        watchdog.tick()
        hang(SimpleNamespace(zone=zone))
    assert [(stall.zone, "in hang" in stall.stack) for stall in stalls] == [(zone.id, True)]
