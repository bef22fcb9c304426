import pty
import termios
from contextlib import redirect_stdout

from farside.cli.terminal.text import say_item

SENTENCE = "Ada draws a card whose text runs on"


def test_a_long_item_breaks_between_words_on_a_screen():
    screen, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 20))
    with open(screen, "rb") as shown, open(theirs, "w") as stream, redirect_stdout(stream):
        say_item(SENTENCE)
        lines = [shown.readline().rstrip() for _ in range(2)]
    assert lines == [b"* Ada draws a card", b"  whose text runs on"]


def test_a_long_item_stays_one_line_in_a_pipe(capsys):
    say_item(SENTENCE * 9)
    assert capsys.readouterr().out == f"* {SENTENCE * 9}\n"
