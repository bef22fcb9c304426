"""What each kind of job works out. All are pure but a bot's choice, which has dice of its own."""

import secrets
from collections.abc import Callable
from typing import Any

import msgspec

from farside.games import match_file
from farside.games.analysis.hints import hint_for
from farside.games.kit import Dice, Later, Turn, is_offered
from farside.games.lab import verification
from farside.games.referee import Match, Refused, Rulebook, Setup, UsedNumber, frame_of, set_up, variants
from farside.games.referee.entry import AnyEntry, bit, viewers_in
from farside.games.referee.errors import BrokenRule
from farside.games.referee.frame import news_of
from farside.games.referee.rulebook import to_json
from farside.games.referee.setup import fault_in, read_options, sides_of
from farside.rules.analysis import analyse
from farside.rules.states import States, pack, unpack
from farside.runtime import proto_json
from farside.runtime.refusals import Refusal
from farside.v1.rules_pb2 import Job, Verdict

ENTRIES_PER_JOB_MAX = 10_000
RECOUNT_BYTES_MAX = 2 * 2**20
EARLIER_LINES_MAX = 300

_read_setup = msgspec.json.Decoder(Setup).decode
_states = States()
# Protobuf looks its constants up anew each time.
_PLAY, _EXPIRE = Job.KIND_PLAY, Job.KIND_EXPIRE


def command(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    known, kind = _states.take(job.mark), job.kind
    match, size = known or unpack(rules, job)
    told = 0
    if match.due() is not None:
        for entry in match.expire(job.at_ms):
            told |= _record(match, entry, job, verdict)
            if len(verdict.entries) > ENTRIES_PER_JOB_MAX:
                raise BrokenRule("The timers never stop firing.")
    if kind != _EXPIRE:
        try:
            entry = _play(match, job, verdict) if kind == _PLAY else _obey(match, job)
            told |= _record(match, entry, job, verdict)
        except Refused as refused:
            verdict.refusal.code, verdict.refusal.message = refused.code, str(refused)
    if not told:
        if known:
            _states.keep(match, size, job.mark)
        return
    if job.state:
        verdict.state, size = pack(match)
        verdict.remembered = bool(known)
    if not match.position.result:
        verdict.mark = _states.keep(match, size)
    _conclude(match, told, job, verdict)


def _obey(match: Match, job: Job) -> AnyEntry:
    kind, seat, at = job.kind, job.viewer, job.at_ms
    if kind == Job.KIND_RESIGN:
        return match.resign(seat, at, job.cause)
    if kind == Job.KIND_READY:
        return match.ready(seat, at)
    if kind == Job.KIND_CALL_OFF:
        return match.call_off(at, job.cause)
    if kind == Job.KIND_ADD_TIME:
        return match.add_time(None if seat < 0 else seat, job.number, at)
    return match.pause(at) if kind == Job.KIND_PAUSE else match.unpause(at)


def _read_move(match: Match, job: Job) -> Any:
    try:
        return match.rules.moves.decode(job.move)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refused(
            "illegal_move", f"That isn't a move of {match.game.title}: {str(error)[:200]}."
        ) from None


def _play(match: Match, job: Job, verdict: Verdict) -> AnyEntry:
    try:
        move = _read_move(match, job)
    except Refused:
        match.check_number(job.viewer, job.number)
        raise
    try:
        return match.play(job.viewer, job.number, move, job.at_ms)
    except UsedNumber:
        verdict.move = to_json(move)
        raise


def start(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    request = job.request
    options = proto_json.parse_json(request.options, "options") if request.options else None
    clock = {field.name: value for field, value in request.clock.ListFields()}
    setup = set_up(rules, len(request.players), request.seed, options, clock, dict(request.rerolls))
    setup = msgspec.structs.replace(setup, unready=tuple(job.unready))
    verdict.setup, verdict.seed_hash = to_json(setup), setup.seed_hash
    verdict.variant = variants.variant_of(rules, setup.seats, setup.options)
    if request.rated:
        chosen = read_options(rules, setup.seats, setup.options)
        verdict.unrated_reason = rules.game.why_unrated(chosen, setup.seats) or ""
    match = Match.blank(rules, setup)
    verdict.sides.extend(match.position.sides)
    verdict.cooperative = match.position.cooperative
    _conclude(match, _record(match, match.start(), job, verdict), job, verdict)
    verdict.state, size = pack(match)
    verdict.mark = _states.keep(match, size)


def check_options(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    options = proto_json.parse_json(job.request.options, "options") if job.request.options else None
    if fault := fault_in(rules, job.number, options):
        verdict.options_check.fault, verdict.options_check.option = str(fault), fault.option
        return
    check, changes = verdict.options_check, variants.changes_in(rules, job.number, options)
    check.options, check.title = to_json(changes).decode(), variants.title_of(rules, job.number, changes)
    check.variant = variants.variant_of(rules, job.number, options)
    chosen = read_options(rules, job.number, options)
    check.sides.extend(sides_of(rules, chosen, job.number))
    check.cooperative = rules.game.is_cooperative(chosen)


def fold(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    match = unpack(rules, job)[0] if job.state else Match.blank(rules, _read_setup(job.setup))
    entries = map(rules.entries.decode, job.entries)
    if job.watchers:
        for entry in entries:
            match.fold([entry])
            _deliver(match, entry, job.watchers, job, verdict)
    else:
        match.fold(entries)
    _conclude(match, job.bots, job, verdict)
    verdict.state, _ = pack(match)


def look(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    match, _ = _states.peek(job.mark) or unpack(rules, job)
    frame = frame_of(match, job.viewer, map(rules.entries.decode, job.entries), job.at_ms)
    _add_frame(verdict, job, job.viewer, frame)


def explain(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    match, _ = _states.peek(job.mark) or unpack(rules, job)
    try:
        verdict.why_not = match.why_not(job.viewer, _read_move(match, job))
    except Refused as refused:
        verdict.why_not = str(refused)


def recount(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    match = unpack(rules, job)[0] if job.state else Match.blank(rules, _read_setup(job.setup))
    viewer, read, size = job.viewer, rules.entries.decode, 0
    log: list[str] = []
    for earlier in reversed(job.earlier):
        log[:0] = news_of(match, viewer, [read(earlier)])[1]
        if len(log) >= EARLIER_LINES_MAX:
            break
    verdict.earlier_log.extend(log[-EARLIER_LINES_MAX:])
    match.fold(map(read, job.entries[: job.number - 1]))
    for entry in map(read, job.entries[job.number - 1 :]):
        if size > RECOUNT_BYTES_MAX:
            return
        match.fold([entry])
        if entry.told & bit(viewer):
            _add_frame(verdict, job, viewer, frame_of(match, viewer, [entry]))
            size += len(verdict.deliveries[-1].frame)
    verdict.state, _ = pack(match)


def verify(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    header = match_file.FileHeader(
        match_file.FORMAT, job.match_id, _read_setup(job.setup), job.seed_hashes[0], (), 0
    )
    file = match_file.MatchFile(header, 1, b"\n".join([b"", *job.entries]).decode())
    try:
        verdict.verification.moves = verification.verify(file, job.seed_hashes[-1], rules).moves
        verdict.verification.verified = True
    except match_file.BadMatchFile as error:
        verdict.verification.fault = str(error)


def think(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    """With no bot named, the move is the game's default."""
    game, seat, awaited = rules.game, job.turn.seat, job.turn.awaited
    view = msgspec.json.decode(job.turn.view, type=rules.state_type)
    offers, dice = game.offer(view, seat), Dice(secrets.token_bytes(32))
    choice: Any
    if job.bot:
        choice = rules.bots[job.bot]().choose(Turn(seat, view, offers, awaited, game.real_time, dice))
    else:
        choice = game.default(view, seat, dice)
    if isinstance(choice, Later):
        choice, verdict.wait_ms = choice.move, choice.ms
    if choice is None and not awaited:
        return
    if choice is None or not is_offered(choice, offers):
        raise Refusal("rule_failed", "The bot chose a move that isn't on offer.")
    verdict.move = to_json(choice)


def hint(rules: Rulebook, job: Job, verdict: Verdict) -> None:
    match, _ = _states.peek(job.mark) or unpack(rules, job)
    position, seat = match.position, job.viewer
    if "expert" not in rules.bots:
        raise Refusal("not_found", f"{rules.game.title} has no expert to give a hint.")
    if position.result:
        raise Refusal("match_over", "The match is over.")
    if seat not in position.prompts or not (offers := match.offers(seat)):
        raise Refusal("not_your_turn", "It isn't your move.")
    view, move = position.views[seat], hint_for(match, seat)
    if move is None or not is_offered(move, offers):
        raise Refusal("rule_failed", "The expert chose a move that isn't on offer.")
    verdict.hint.move, verdict.hint.label = to_json(move).decode(), rules.game.label(view, move)
    verdict.hint.move_number = position.numbers[seat]


def _record(match: Match, entry: AnyEntry, job: Job, verdict: Verdict) -> int:
    verdict.entries.append(to_json(entry))
    _deliver(match, entry, job.watchers, job, verdict)
    return entry.told


def _deliver(match: Match, entry: AnyEntry, watchers: int, job: Job, verdict: Verdict) -> None:
    for viewer in viewers_in(entry.told & watchers):
        _add_frame(verdict, job, viewer, frame_of(match, viewer, (entry,)))


def _add_frame(verdict: Verdict, job: Job, viewer: int, frame: Any) -> None:
    delivery = verdict.deliveries.add()
    delivery.match_id, delivery.viewer, delivery.number = job.match_id, viewer, frame.frame
    delivery.frame = to_json(frame)
    if frame.result:
        delivery.last = True


def _conclude(match: Match, told: int, job: Job, verdict: Verdict) -> None:
    position = match.position
    if (due := match.due()) is not None:
        verdict.due_ms = due
    if position.result:
        verdict.result = to_json(position.result)
    if bots := told & job.bots:
        for seat in range(match.seats):
            if bots & bit(seat):
                able = position.paused_at is None and match.offers(seat)
                verdict.turns.add(
                    seat=seat,
                    move_number=position.numbers[seat],
                    view=to_json(position.views[seat]) if able else b"",
                    awaited=seat in position.prompts,
                )


WORK: dict[int, Callable[[Rulebook, Job, Verdict], None]] = {
    **dict.fromkeys((Job.KIND_PLAY, Job.KIND_RESIGN, Job.KIND_READY, Job.KIND_EXPIRE), command),
    **dict.fromkeys((Job.KIND_CALL_OFF, Job.KIND_PAUSE, Job.KIND_UNPAUSE, Job.KIND_ADD_TIME), command),
    Job.KIND_START: start,
    Job.KIND_CHECK_OPTIONS: check_options,
    Job.KIND_FOLD: fold,
    Job.KIND_LOOK: look,
    Job.KIND_EXPLAIN: explain,
    Job.KIND_RECOUNT: recount,
    Job.KIND_THINK: think,
    Job.KIND_HINT: hint,
    Job.KIND_VERIFY: verify,
    Job.KIND_ANALYSE: analyse,
}
