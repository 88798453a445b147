import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import commands
from protocol.codec import encode
from protocol.commands import decode_command
from protocol.errors import Refusal
from protocol.events import error_event
from protocol.frames import frame_forms


def test_the_documented_shapes_decode():
    assert decode_command(b'{"op":"move","to":[12.5,3]}') == commands.Move(to=(12.5, 3))
    cast = decode_command(b'{"op":"cast","skill":"strike","target":17,"ref":4}')
    assert cast == commands.Cast(skill="strike", target=17, ref=4)


def test_a_frame_is_the_tick_and_its_events():
    frame = frame_forms(7)[0] % b",".join(encode({"ev": "ok", "ref": ref}) for ref in (1, 2))
    assert orjson.loads(frame) == {
        "tick": 7,
        "events": [{"ev": "ok", "ref": 1}, {"ev": "ok", "ref": 2}],
    }


@pytest.mark.parametrize(
    ("frame", "code", "cause", "ref"),
    [
        (b"{", "bad_frame", "not JSON", None),
        (b'"\xff"', "bad_frame", "not JSON", None),
        (b"[" * 5000, "bad_frame", "not JSON", None),
        (b'{"op":"move","to":[NaN,0]}', "bad_frame", "not JSON", None),
        (b"[]", "bad_frame", "JSON object", None),
        (b'{"op":[],"ref":3}', "bad_frame", "'op'", 3),
        (b'{"op":"mvoe","ref":0}', "unknown_command", "did you mean 'move'", 0),
        (b'{"op":"move","ref":3}', "bad_value", "'to' is missing", 3),
        (b'{"op":"move","to":[1,2,3]}', "bad_value", "pair of numbers", None),
        (b'{"op":"move","to":[1]}', "bad_value", "pair of numbers", None),
        (b'{"op":"move","to":"12"}', "bad_value", "pair of numbers", None),
        (b'{"op":"move","to":[1e308,0]}', "bad_value", "'to.0': should be less than", None),
        (b'{"op":"move","to":[true,0]}', "bad_value", "valid number", None),
        (b'{"op":"move","to":[1,2],"speed":99}', "bad_value", "unknown field 'speed'", None),
        (b'{"op":"attack","target":4294967296}', "bad_value", "'target'", None),
        (b'{"op":"ping","ref":18446744073709551616}', "bad_value", "'ref'", None),
        (b'{"op":"ping","ref":true}', "bad_value", "'ref'", None),
        (b'{"op":"join","protocol":1,"name":"a\\u001b[2J"}', "bad_value", "printable", None),
        (b'{"op":"join","protocol":1,"name":"cave/a"}', "bad_value", "'/'", None),
        (b'{"op":"join","protocol":1,"name":""}', "bad_value", "at least 1", None),
    ],
)
def test_a_bad_frame_names_its_cause_and_keeps_its_ref(frame, code, cause, ref):
    with pytest.raises(Refusal, match=cause) as caught:
        decode_command(frame)
    assert (caught.value.code, caught.value.ref) == (code, ref)


scalars = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | st.text()
keys = st.sampled_from(["ref", "to", "target", "skill", "name", "protocol", "direction"])
ops = st.sampled_from([kind.op for kind in commands.COMMANDS]) | st.text(min_size=200)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(ops, st.dictionaries(keys | st.text(), scalars | st.lists(scalars, max_size=3), max_size=3))
def test_anything_decodes_or_is_refused_briefly(op, fields):
    try:
        assert decode_command(orjson.dumps({**fields, "op": op})).op == op
    except Refusal as refusal:
        assert refusal.message.isprintable()
        assert len(encode(error_event(refusal, refusal.ref))) < 1000
