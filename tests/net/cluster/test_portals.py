"""A portal into an instance that another worker has to open."""

from tests.net.cluster.rig import bundle, until

ZONES = {
    "field": {"portals": {"stairs": {"circle": [1, 0, 0.5], "zone": "crypt"}}},
    "crypt": {
        "instanced": True,
        "entries": {"top": [50, 50]},
        "portals": {"out": {"circle": [51, 50, 0.5], "zone": "field"}},
        "spawns": [{"unit": "wolf", "name": "boss", "at": [52, 52]}],
        "encounters": {"lair": {"members": ["boss"]}},
    },
}


async def test_a_party_goes_through_a_portal_wins_and_comes_back(cluster):
    files = bundle(zones=ZONES)
    await cluster.worker(files)
    admin = (await cluster.gateway(files)).admin
    await cluster.worker(files)
    await until(lambda: _two_workers(admin))
    party = [await cluster.enter(name, party="red") for name in ("ann", "bob")]
    for client in party:
        await client.send({"op": "move", "to": [1, 0]})
    for client in party:
        assert "crypt:red" in [event.get("zone") for event in await client.until("zone")]
    assert cluster.owner("crypt:red") is not cluster.owner("field")

    await admin.request("set_hate", name="boss", target="bob", value=5)
    assert "bob pulled boss" in str(await admin.request("why", name="lair"))
    assert (await admin.request("reset", name="lair"))["state"] == "wiped"
    assert [each["state"] for each in await admin.request("encounters")] == ["wiped"]
    await admin.request("kill", name="boss")
    while "won" not in [event.get("state") for event in await party[0].until("encounter")]:
        pass
    await until(lambda: _has_outcome(admin))

    namesake = await cluster.enter("boss")
    await namesake.send({"op": "move", "to": [1, 0]})
    assert "'boss' is taken in crypt" in str(await namesake.until("portal_refused"))

    await party[0].send({"op": "move", "to": [51, 50]})
    await party[0].until("zone")
    assert (cluster.zones_with("ann"), cluster.zones_with("bob")) == (["field"], ["crypt:red"])


async def _two_workers(admin):
    return len((await admin.request("stats"))["workers"]) == 2


async def _has_outcome(admin):
    return "won" in [kill.get("outcome") for kill in (await admin.request("kills"))["kills"]]
