"""A real broker of three nodes. `scripts/cluster/nodes.py` does the same many times over."""

import contextlib

from scripts.cluster import nodes
from scripts.cluster.rig import rig


async def test_processes_start_together_and_play_goes_on_when_a_node_is_lost(short_dir):
    async with rig(short_dir, nodes.WORLD) as cluster, contextlib.AsyncExitStack() as stack:
        await cluster.start(workers=1, gateways=1, nodes=3)
        assert await nodes.first_starts(cluster.broker_urls, 2) == []
        bots = await nodes.join_bots(cluster, stack)
        (await nodes.leader_of_leases(cluster)).kill()
        assert await nodes.longest_wait(bots, 10) < nodes.MOST_SECONDS
        assert "lapsed" not in cluster.workers[0].log.read_text()
