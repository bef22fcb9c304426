import runpy
import sys

import pytest

from farside.rules import compression

STATE = b'{"hand":[1,2,3],"name":"Ada"}' * 40
# What lz4 4.4.5 made of it, as stored snapshots hold it.
STORED = bytes.fromhex(
    "88040000ff0e7b2268616e64223a5b312c322c335d2c226e616d65223a22416461227d1d00ffffffff5750416461227d"
)


def test_a_state_opens_whichever_library_packed_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "lz4.block", None)
    other = runpy.run_path(compression.__file__)

    assert other["Damaged"].__name__ == "DecompressionError"
    assert other["decompress"](STORED) == compression.decompress(STORED) == STATE
    assert compression.decompress(other["compress"](STATE)) == STATE
    for damaged in (b"", STORED[:-3], b"not a state"):
        with pytest.raises(other["Damaged"]):
            other["decompress"](damaged)
