"""A match file, read as a server's replay would be."""

import msgspec

from farside.cli.terminal.text import Failure, failing_on
from farside.client import Frame, Match, Player, ReplayFrame
from farside.games import match_file
from farside.games.kit import EVERYTHING, PUBLIC
from farside.games.lab.replaying import frames_in
from farside.games.lab.verification import verify


@failing_on(match_file.BadMatchFile)
def read_file(path: str) -> match_file.MatchFile:
    try:
        with open(path, "rb") as stream:
            return match_file.read(stream)
    except OSError as error:
        raise Failure(f"Can't read {path}: {error.strerror}.") from None


@failing_on(match_file.BadMatchFile)
def read_replay(path: str, seat: str) -> tuple[Match, list[ReplayFrame], int]:
    """The match, the frames that `seat` was sent, and the number of steps. Raises Failure."""
    file = read_file(path)
    header, setup = file.header, file.header.setup
    viewers = {"public": PUBLIC, "everything": EVERYTHING} | {str(each): each for each in range(setup.seats)}
    if seat not in viewers:
        raise Failure(f"--seat takes a seat from 0 to {setup.seats - 1}, public or everything.")
    # The rules are safe only with events that they gave, and this names the line of any other.
    steps = verify(file).entries
    match = Match(
        match_id=header.match_id,
        game=setup.game,
        rules_version=setup.rules_version,
        status="finished",
        players=[Player(each.player_id, each.name, bool(each.bot)) for each in header.players],
        options=setup.options,
        seed_hash=header.seed_hash,
        setup_hash=header.terms.hash,
    )
    decode = msgspec.json.Decoder(Frame).decode
    return match, [ReplayFrame(step, decode(frame)) for step, frame in frames_in(file, viewers[seat])], steps
