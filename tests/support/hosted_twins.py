"""Plays twin worlds through the real services, and keeps the bytes that the gateway sends each viewer."""

import asyncio
import json
import re
import secrets
from itertools import islice
from typing import NamedTuple

import aiohttp

from farside.games.kit import PUBLIC, Dice, RandomBot, random_move, replace
from farside.games.kit.offers import move_type
from farside.games.lab.check.playthroughs import any_kind_of_move
from farside.games.lab.playout import play_out
from farside.games.lab.world import TimedMove, World, step_of
from farside.games.referee import Setup, set_up
from farside.games.referee.rulebook import to_json
from farside.v1.match_pb2 import CreateRequest
from tests.support.tables import WAIT_S_MAX, call_match_service

ENTRIES = 30
OTHER_SEED = "ab" * 32

_TIMES = re.compile(r'("(?:at_ms|created_ms|left_ms)": ?)\d+')
_TIMERS = re.compile(r'"timers": ?\{[^}]*\}')


class Script(NamedTuple):
    setup: Setup
    steps: list[TimedMove]

    def entries(self, rules):
        return list(World.of(rules, self.setup).follow(self.steps))


class Brisk(RandomBot):
    def choose(self, turn):
        if turn.awaited or turn.real_time or turn.dice.chance(1, 3):
            return any_kind_of_move(turn.offers, turn.dice)
        return None


def find_twins(rules, options=None):
    """A match's opening, the twin that differs most from it, and the viewers who may not tell them apart.

    Only `knows` is asked, never a frame.
    """
    seats = min(max(2, rules.game.min_players), rules.game.max_players)
    for viewers in ([PUBLIC, seats - 1], [PUBLIC]):
        for number in range(8):
            setup = set_up(rules, seats, number.to_bytes(32), options)
            played = play_out(World.of(rules, setup), [Brisk()] * seats, b"%d" % number)
            entries = _opening(rules, [entry for entry in islice(played, ENTRIES) if not entry.result])
            one = Script(setup, [step_of(entry) for entry in entries[1:]])
            twin = _furthest_twin(rules, one, entries, viewers)
            if any(step.move for step in one.steps) and to_json(twin.entries(rules)) != to_json(entries):
                return one, twin, viewers
    raise AssertionError(f"No twin of {rules.game.title} was found. Does its `knows` give everything away?")


def _opening(rules, entries):
    """In real time a second move could race a timer, so the opening ends with the first."""
    if not rules.game.real_time:
        return entries
    first = next(index for index, entry in enumerate(entries) if entry.command == "move")
    return entries[: first + 1]


def _furthest_twin(rules, one, entries, viewers):
    def known(script):
        world = World.of(rules, script.setup)
        world.start()
        for step in script.steps:
            list(world.expire(step.at))
            if step.move is not None and not world.take(step):
                yield "refused"
            yield [rules.game.knows(world.truth, viewer) for viewer in viewers], world.result

    wanted, twin, dice = list(known(one)), one, Dice(b"twins")

    def adopt(**changes):
        nonlocal twin
        candidate = twin._replace(**changes)
        if alike := all(a == b for a, b in zip(known(candidate), wanted, strict=False)):
            twin = candidate
        return alike

    for purpose in dict.fromkeys(purpose for entry in entries for purpose in entry.draws or ()):
        adopt(setup=replace(twin.setup, rerolls={**twin.setup.rerolls, purpose: OTHER_SEED}))
    for index, step in enumerate(one.steps):
        if step.move is not None and step.seat not in viewers:
            world = World.of(rules, twin.setup)
            list(world.follow([*twin.steps[:index], TimedMove(step.at)]))
            alike = [offer for offer in world.offers(step.seat) if move_type(offer) is type(step.move)]
            others = [step._replace(move=random_move(alike, dice)) for _ in range(3)]
            for other in (TimedMove(step.at), *others):
                if other != step and adopt(steps=[*twin.steps[:index], other, *twin.steps[index + 1 :]]):
                    break
    return twin


class Ear:
    """One viewer's socket and HTTP answers, as text."""

    def __init__(self, session, socket, token, path):
        self.session, self.socket, self.token, self.path = session, socket, token, path
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.heard, self.frame = [], 0

    async def ask(self, verb="GET", route="", body=None):
        while True:
            async with self.session.request(
                verb, self.path + route, json=body, headers=self.headers
            ) as answer:
                if answer.status != 503:
                    self.heard.append(f"{answer.status} {await answer.text()}")
                    return await answer.json()

    async def listen_until(self, frame):
        while self.frame < frame:
            self.heard.append(await self.socket.receive_str())
            self.frame = json.loads(self.heard[-1])["item"]["frame"]


async def hear_world(system, table, rules, script, viewers, probes):
    """What each viewer is sent, step by step. `probes` are moves that a watching seat tries out of number."""
    setup, match_id = script.setup, secrets.token_hex(12)
    request = CreateRequest(
        match_id=match_id,
        game=setup.game,
        players=table.ids,
        options=json.dumps(setup.options),
        seed=bytes.fromhex(setup.seed),
        rerolls={purpose: bytes.fromhex(seed) for purpose, seed in setup.rerolls.items()},
    )
    async with aiohttp.ClientSession(system.url) as session, asyncio.timeout(WAIT_S_MAX):
        sockets = {viewer: await session.ws_connect("/v1/socket") for viewer in viewers}
        await call_match_service(system, "Create", request)
        ears = {}
        for viewer, socket in sockets.items():
            token = table.clients[viewer].token if viewer >= 0 else ""
            ears[viewer] = Ear(session, socket, token, f"/v1/matches/{match_id}")
            assert (await ears[viewer].ask(route="/info"))["seed_hash"] == setup.seed_hash

        # The same match offline says which frame and number to wait for.
        world = World.of(rules, setup)
        world.start()
        watching = False
        for step, probe in zip(script.steps, probes, strict=True):
            list(world.expire(step.at))
            if rules.game.real_time and step.move is None:
                continue
            for viewer, ear in ears.items():
                if not watching:
                    await _watch_from(match_id, ear, world.position.frames[viewer])
                await ear.listen_until(world.position.frames[viewer])
            watching = True
            if step.move is not None:
                await table.clients[step.seat].play(match_id, world.position.numbers[step.seat], step.move)
                world.take(step)
            for viewer, ear in ears.items():
                await ear.listen_until(world.position.frames[viewer])
                if not rules.game.real_time:
                    await ear.ask()
                if viewer >= 0 and probe is not None:
                    move = json.loads(to_json(probe))
                    await ear.ask("POST", "/moves", {"move_number": 10**6, "move": move})
        for socket in sockets.values():
            await socket.close()
    return {viewer: [_masked(text, match_id, setup) for text in ear.heard] for viewer, ear in ears.items()}


async def _watch_from(match_id, ear, frame):
    """A first frame is a current one, so in real time wait for the opening's timers before watching."""
    while (await ear.ask())["frame"] < frame:
        ear.heard.pop()
        await asyncio.sleep(0.05)
    call = {"id": 1, "call": "Watch", "body": {"match_id": match_id}}
    await ear.socket.send_json(call | ({"token": ear.token} if ear.token else {}))


def _masked(text, match_id, setup):
    """Only the match id, the two hashes and wall-clock times."""
    text = text.replace(match_id, "MATCH").replace(setup.seed_hash, "HASH")
    text = re.sub(r'("setup_hash": ?)"\w+"', r"\1HASH", text)
    return _TIMERS.sub(lambda timers: re.sub(r": ?\d+", ":TIME", timers[0]), _TIMES.sub(r"\1TIME", text))


async def hear_twins(system, table, rules, options=None):
    one, twin, viewers = find_twins(rules, options)
    probes = [step.move for step in one.steps]
    return await asyncio.gather(
        *(hear_world(system, table, rules, each, viewers, probes) for each in (one, twin))
    )
