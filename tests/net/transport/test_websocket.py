"""The short cuts round websockets' parser and serializer give what those would."""

from random import Random

import pytest
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from net.limits import Limits
from net.transport.websocket import WebSocket

# Inside another frame, and unmasked by a mask of zeros, this looks like a frame of its own.
DECOY = b"\x81\x82\x00\x00\x00\x00no"


class Echo(WebSocket):
    """The server's end and its transport, joined to a client's end."""

    def __init__(self, after_request=b""):
        super().__init__(Limits(), 10**6)
        self.client, self.messages = ClientProtocol(parse_uri("ws://127.0.0.1/")), []
        self.connection_made(self)
        self.client.send_request(self.client.connect())
        self.data_received(b"".join(self.client.data_to_send()) + after_request)
        self.client.events_received()

    def answer_request(self, request):
        self.respond(request, None)

    def on_message(self, data):
        self.messages.append(data)

    def on_end(self):
        pass

    def write(self, data):
        self.client.receive_data(data)

    def is_closing(self):
        return False

    def can_write_eof(self):
        return True

    def write_eof(self):
        pass

    def get_write_buffer_size(self):
        return 0


def framed(opcode, data, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


@pytest.mark.parametrize("seed", range(20))
def test_messages_arrive_whole_however_the_reads_are_cut(seed):
    rng, echo, sent, stream = Random(seed), Echo(), [], b""
    for _ in range(60):
        data, dice = rng.randbytes(rng.choice([0, 1, 40, 125, 126, 300])), rng.random()
        sent.append(data)
        if dice < 0.2:
            stream += framed(Opcode.TEXT, data[:9], fin=False) + framed(Opcode.PING, b"?")
            stream += framed(Opcode.CONT, data[9:])
        else:
            stream += framed(Opcode.TEXT if dice < 0.9 else Opcode.BINARY, data)
        cut = rng.choice([0, len(stream), len(stream), rng.randrange(len(stream))])
        if cut:
            echo.data_received(stream[:cut])
        stream = stream[cut:]
    echo.data_received(stream + framed(Opcode.PONG, b""))
    assert echo.messages == sent
    echo._protocol = None
    echo.data_received(framed(Opcode.TEXT, b"needs no parser"))
    assert echo.messages[-1] == b"needs no parser"


def test_the_middle_of_a_frame_is_not_taken_for_a_frame():
    echo = Echo()
    for read in (b"\x82\x88\x00\x00\x00\x00", DECOY):
        echo.data_received(read)
    assert echo.messages == [DECOY]


def test_a_text_frame_may_not_interrupt_a_fragmented_message():
    echo = Echo()
    for read in (framed(Opcode.TEXT, b"", fin=False), DECOY):
        echo.data_received(read)
    assert (echo.messages, echo.client.close_rcvd.code) == ([], 1002)


@pytest.mark.parametrize("length", [0, 125, 126, 65535, 65536])
def test_text_of_any_length_is_framed(length):
    echo = Echo()
    echo.send_text(b"x" * length)
    assert echo.client.events_received() == [Frame(Opcode.TEXT, b"x" * length)]


def test_a_frame_may_begin_in_the_read_that_ends_the_request():
    echo = Echo(after_request=b"\x82\x88\x00\x00\x00\x00")
    echo.data_received(DECOY)
    assert echo.messages == [DECOY]


@pytest.mark.parametrize(("header", "code"), [(b"\x81\xfe\xff\xff", 1009), (b"\x81\x05", 1002)])
def test_a_frame_that_is_too_large_or_unmasked_is_refused_by_its_header(header, code):
    echo = Echo()
    for byte in header:
        echo.data_received(bytes([byte]))
    assert echo.client.close_rcvd.code == code
