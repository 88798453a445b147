"""The first processes of a cluster make its buckets and its stream."""

import asyncio
import uuid
from dataclasses import replace

import pytest
from nats.js import JetStreamContext
from nats.js.errors import NotFoundError

from net.cluster.broker import connect
from net.cluster.kill_stream import KillStream
from net.errors import StartError


async def open_all(settings):
    async with connect(settings, "test") as broker:
        await KillStream(broker).open(10)
        return await broker.zones.put("field", b"mine")


async def test_processes_that_start_together_all_get_the_same_buckets(cluster):
    for _ in range(15):
        settings = replace(cluster.settings(), cluster=uuid.uuid4().hex)
        starts = (open_all(settings) for _ in range(8))
        assert set(await asyncio.gather(*starts, return_exceptions=True)) == set(range(1, 9))


async def test_the_loser_of_a_race_for_a_bucket_is_told_how_its_settings_differ(
    cluster, monkeypatch
):
    async def too_early(jetstream, name):
        monkeypatch.undo()
        raise NotFoundError

    await open_all(cluster.settings())
    monkeypatch.setattr(JetStreamContext, "stream_info", too_early)
    with pytest.raises(StartError, match=r"this cluster has --lease-seconds 1\.5, not 9"):
        await open_all(replace(cluster.settings(), lease_seconds=9))


async def test_another_stream_on_the_kills_subject_is_named_as_the_cause(cluster):
    async with connect(cluster.settings(), "test") as broker:
        await broker.jetstream.add_stream(name=cluster.name, subjects=[broker.subject("kills")])
    with pytest.raises(StartError, match=r"cannot open the stream \w+_kills: .*subjects overlap"):
        await open_all(cluster.settings())


async def describe(broker, description):
    config = (await broker.jetstream.stream_info(f"KV_{broker.settings.cluster}_leases")).config
    await broker.jetstream.update_stream(config.evolve(description=description))


@pytest.mark.parametrize(
    ("description", "cause"),
    [("aggro, format 99", "a newer aggro wrote .* in format 99"), ("mine", "another program's")],
)
async def test_a_stream_that_is_not_ours_is_refused(cluster, description, cause):
    async with connect(cluster.settings(), "test") as broker:
        await describe(broker, description)
    with pytest.raises(StartError, match=cause):
        await open_all(cluster.settings())


async def test_the_format_is_not_raised_until_the_older_processes_have_stopped(cluster):
    settings = replace(cluster.settings(), lease_seconds=0.3)
    async with connect(settings, "older") as older:
        await describe(older, "aggro, format 1")
        await older.leases.put("content", b"digest")
        older.every(0.05, lambda: older.leases.put("content", b"digest"))
        with pytest.raises(StartError, match="stop them all"):
            await open_all(settings)
    assert await open_all(settings)


async def test_a_lease_need_not_be_a_whole_number_of_nanoseconds_as_a_float(cluster):
    for _ in range(2):
        assert await open_all(replace(cluster.settings(), lease_seconds=4.1))


async def test_a_changed_length_of_the_kill_feed_takes_effect(cluster, caplog):
    await open_all(cluster.settings())
    async with connect(cluster.settings(), "test") as broker:
        await KillStream(broker).open(3)
        await KillStream(broker).open(99, resize=False)
        assert (await broker.jetstream.stream_info(f"{cluster.name}_kills")).config.max_msgs == 3
    assert "--max-kills-kept was 10, and is now 3" in caplog.text
