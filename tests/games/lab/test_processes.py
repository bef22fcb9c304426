"""Workers that are interrupted, or die, at the worst moments."""

import subprocess
import sys

import pytest

PROGRAM = """
import gc, os, signal, sys, threading
from multiprocessing.connection import Connection

from farside.cli import main
from farside.games.lab.processes import MatchFailed, in_processes

fault = sys.argv[2]
if __name__ != "__main__" and fault == "Ctrl-C as a worker starts":
    os.killpg(0, signal.SIGINT)


def play(chunk):
    if fault == "death in the middle of an answer":
        pipe = next(each for each in gc.get_objects() if isinstance(each, Connection))
        os.write(pipe.fileno(), (1000).to_bytes(4) + b"cut short")
        os._exit(0)
    if fault == "Ctrl-C twice":
        os.kill(os.getppid(), signal.SIGINT)
    threading.Event().wait()


@main.click.command(context_settings={"allow_extra_args": True})
def command():
    try:
        list(in_processes(play, 4, 2))
    except MatchFailed as failure:
        sys.exit(str(failure))
    finally:
        if fault == "Ctrl-C twice":
            signal.raise_signal(signal.SIGINT)
            print("Tidied.", file=sys.stderr)


if __name__ == "__main__":
    main.farside = command
    main.main()
"""


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("Ctrl-C as a worker starts", "\nAborted!\n"),
        ("Ctrl-C twice", "Tidied.\n\nAborted!\n"),
        ("death in the middle of an answer", "A process died in the middle of a match. Did a bot end it?\n"),
    ],
)
def test_the_command_ends_with_one_line_and_leaves_no_worker(tmp_path, fault, said):
    (program := tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, program, "train", fault]

    # A worker that lived on would hold standard error open.
    done = subprocess.run(command, capture_output=True, text=True, timeout=30, start_new_session=True)

    assert (done.returncode, done.stderr) == (1, said)
