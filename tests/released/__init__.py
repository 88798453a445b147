"""What users have from release 0.1.0 (commit 6379b4a) must go on working.

That release wrote or shipped everything in `data/`. Never edit those files or write them again: a
test that fails here needs a migration, or the old name back. A later release adds files of its own.

    content/          its demo, starter and raid; the demo as it exported it; and `game`
    store.sqlite3     the store of a server of `game`, after the session in `session.py`
    session.rec       the recording of that session
    wire.json         the fields of what the game and admin sockets sent in it
    cluster.json      every message in a cluster's buckets and stream, after its worker was killed
    names.json        the public names, as `surface.py` describes them
    flags.json        each command's flags, and the variables that set them
    *.schema.json     its JSON Schemas of the protocol and of scenarios, without the descriptions
"""

import json
from pathlib import Path

DATA = Path(__file__).parent / "data"
GAME = DATA / "content" / "game"


def released(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))
