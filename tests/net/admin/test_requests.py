"""The table of admin requests is complete, and each kind of server answers its share."""

import dataclasses
from typing import get_type_hints

import pytest

from actors.world import admin_commands
from net.admin.handlers import LocalOps
from net.admin.playback import Playback
from net.admin.requests import TABLE, Command, Ops, Query, Route, Service
from net.cluster.gateway.admin import ClusterOps
from protocol import admin


def rows(*kinds):
    return [
        pytest.param(record, row, id=record.op)
        for record, row in TABLE.items()
        if isinstance(row, kinds)
    ]


def test_every_request_of_the_protocol_has_a_row_and_its_own_op():
    assert set(admin.REQUESTS) == set(TABLE), "add a row to TABLE in net/admin/requests.py"
    assert len({record.op for record in TABLE}) == len(TABLE)


@pytest.mark.parametrize(("record", "row"), rows(Query))
def test_a_query_is_read_by_a_function_for_that_request(record, row):
    assert get_type_hints(row.read)["request"] is record


@pytest.mark.parametrize(("record", "row"), rows(Command))
def test_a_command_has_a_handler(record, row):
    assert record in admin_commands.apply.registry, "register one in admin_commands.py"


@pytest.mark.parametrize(("record", "row"), rows(Query, Command))
def test_a_request_has_the_fields_that_a_gateway_routes_it_by(record, row):
    needs = {Route.UNIT: {"name"}, Route.ZONE: {"zone"}, Route.TRAVEL: {"name", "zone"}}
    assert needs.get(row.route, set()) <= {field.name for field in dataclasses.fields(record)}


@pytest.mark.parametrize(("record", "row"), rows(Service))
def test_a_service_is_offered_by_both_live_servers_or_by_a_recording(record, row):
    class MethodName:
        def __getattr__(self, name):
            return lambda request: name

    name = row.call(MethodName(), None)
    assert get_type_hints(getattr(Ops, name))["request"] is record
    local, cluster, recording = (
        getattr(kind, name) is not getattr(Ops, name) for kind in (LocalOps, ClusterOps, Playback)
    )
    assert local == cluster, f"one process and a cluster must both have `{name}`"
    assert local or recording
