"""Stand-ins for the webhooks of Discord and Slack, on loopback. They refuse what the services forbid."""

import json
import re
import time
from contextlib import asynccontextmanager

from aiohttp import web

from tests.support.league import receiver
from tests.support.tables import eventually

HOSTILE = "@everyone <@1> <!channel> **b** _i_ ||s|| [x](https://evil.test) discord.gg/x &amp"
_OURS = re.compile(r"<t:\d+:F>|^<https?://[^\s>]+/(events|series)/[^\s>]+>$|^\*\*|\*\*$", re.MULTILINE)
_LIVE = re.compile(r"@\w|://|\w\.[a-z]{2}")


def length(text):
    return len(text.encode("utf-16-le")) // 2


def read_discord(body):
    """The text that a reader sees."""
    message = json.loads(body)
    assert 0 < length(message["content"]) <= 2_000
    assert message["allowed_mentions"] == {"parse": []}
    theirs = _OURS.sub("", message["content"])
    marks = re.sub(r"\\.", "", theirs)
    assert not re.search(r"[*_~`|<>\[\]]|^(#|-|\d+\.) ", marks, re.MULTILINE), marks
    assert not _LIVE.search(theirs), theirs
    return re.sub(r"\\(.)", r"\1", theirs).replace("\u2060", "").strip()


def read_slack(body):
    message, texts = json.loads(body), []
    assert message["mrkdwn"] is False
    assert length(message["text"]) <= 4_000
    assert len(message["blocks"]) <= 50
    for block in message["blocks"]:
        if block["type"] != "context":
            assert (block["text"]["type"], block["text"]["emoji"]) == ("plain_text", False)
            assert 0 < length(block["text"]["text"]) <= {"header": 150, "section": 3_000}[block["type"]]
            texts.append(block["text"]["text"])
    text = "\n".join(texts)
    assert text == message["text"]
    assert not re.search("[<>]|&(?!amp;|lt;|gt;)", text), text
    assert not _LIVE.search(text), text
    return text.replace("\u2060", "").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


READERS = {"discord": read_discord, "slack": read_slack}


class Channel:
    """`texts` are the messages that it took. Each of `answers` is given once, in place of taking one."""

    def __init__(self, service):
        self.service = service
        self.texts, self.faults, self.answers, self._times = [], [], [], []

    def answer(self, posted):
        if self.answers:
            return self.answers.pop(0)
        now, is_discord = time.monotonic(), self.service == "discord"
        most, window_s = (5, 2) if is_discord else (1, 0.9)
        left = most - sum(now - each < window_s for each in self._times)
        try:
            assert left > 0, "It was sent too fast."
            assert "Farside-Signature" not in posted.headers
            self.texts.append(READERS[self.service](posted.body))
        except (AssertionError, LookupError) as fault:
            self.faults.append(fault)
            return web.Response(status=400 if left else 429)
        self._times.append(now)
        limits = {"X-RateLimit-Remaining": str(left - 1), "X-RateLimit-Reset-After": str(window_s)}
        return web.json_response({"id": "1"}, headers=limits) if is_discord else web.Response(text="ok")

    async def until(self, words):
        """The first message that has them."""

        async def look():
            assert not self.faults
            return [text for text in self.texts if words in text]

        return (await eventually(look))[0]


@asynccontextmanager
async def channel_of(service):
    channel = Channel(service)
    async with receiver(channel.answer) as posts:
        channel.url = f"{posts.url}/hooks/the-secret-part"
        yield channel
    assert not channel.faults
