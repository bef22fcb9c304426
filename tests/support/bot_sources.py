"""Bots as their authors would write them, good and bad."""


def bot_source(body, plays="deep-scan"):
    return (
        "import os, sys, time\n"
        "from farside.games.kit import Bot, Later, random_move\n\n\n"
        "class Mine(Bot):\n"
        f"    plays = {plays!r}\n\n"
        "    def choose(self, turn):\n"
        f"        {body}\n"
    )


RANDOM = bot_source("print('thinking'); return random_move(turn.offers, turn.dice)")
FIRST = bot_source("return turn.offers[0]")
CRASHING = bot_source("return turn.offers[0] if turn.view.round < 2 else 1 / 0")
