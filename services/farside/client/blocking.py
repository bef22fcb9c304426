"""The blocking client: an AsyncClient on a thread of its own, which keeps the connection alive."""

import asyncio
import functools
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from farside.client.asynchronous import AsyncClient
from farside.client.caller import DEFAULT_URL
from farside.client.events.results import Place
from farside.client.playing import Chooser
from farside.client.results import Frame
from farside.client.transports import TransportName
from farside.runtime.refusals import Refusal

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncClient, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["Client", P], T]:
    @functools.wraps(method)
    def wait(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._run(method(self._client, *args, **kwargs))

    return wait


def _iterating(
    method: Callable[Concatenate[AsyncClient, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate["Client", P], Generator[T, None, None]]:
    @functools.wraps(method)
    def iterate(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        items = method(self._client, *args, **kwargs)
        # When this generator is dropped, the event loop closes the async one.
        while (item := self._run(_next_of(items))) is not None:
            yield item

    return iterate


async def _next_of(items: AsyncGenerator[T, None]) -> T | None:
    return await anext(items, None)


def _on_a_thread(function: Chooser) -> Chooser:
    return lambda frame: asyncio.to_thread(function, frame)


class Client:
    """AsyncClient's methods, without `await`. Threads may share one. Close it, or use `with`."""

    def __init__(
        self,
        url: str = DEFAULT_URL,
        token: str | None = None,
        *,
        transport: TransportName | None = None,
        retry_s: float = 60,
        timeout_s: float = 30,
        on_retry: Callable[[Refusal], object] | None = None,
        ca_file: str | None = None,
    ) -> None:
        self._client = AsyncClient(
            url,
            token,
            transport=transport,
            retry_s=retry_s,
            timeout_s=timeout_s,
            on_retry=on_retry,
            ca_file=ca_file,
        )
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="farside-client", daemon=True)
        self._thread.start()

    @property
    def url(self) -> str:
        return self._client.url

    @property
    def token(self) -> str | None:
        return self._client.token

    @token.setter
    def token(self, token: str | None) -> None:
        self._client.token = token

    call = _blocking(AsyncClient.call)
    stream = _iterating(AsyncClient.stream)
    create_guest = _blocking(AsyncClient.create_guest)
    get_me = _blocking(AsyncClient.get_me)
    list_games = _blocking(AsyncClient.list_games)
    check_options = _blocking(AsyncClient.check_options)
    create_match = _blocking(AsyncClient.create_match)
    join_match = _blocking(AsyncClient.join_match)
    cancel_match = _blocking(AsyncClient.cancel_match)
    rematch = _blocking(AsyncClient.rematch)
    get_rematch = _blocking(AsyncClient.get_rematch)
    list_matches = _blocking(AsyncClient.list_matches)
    get_match = _blocking(AsyncClient.get_match)
    wait_for_start = _blocking(AsyncClient.wait_for_start)
    get_frame = _blocking(AsyncClient.get_frame)
    watch = _iterating(AsyncClient.watch)
    play = _blocking(AsyncClient.play)
    why_not = _blocking(AsyncClient.why_not)
    history = _blocking(AsyncClient.history)
    resign = _blocking(AsyncClient.resign)
    replay_page = _blocking(AsyncClient.replay_page)
    replay = _iterating(AsyncClient.replay)
    export = _blocking(AsyncClient.export)

    create_account = _blocking(AsyncClient.create_account)
    register = _blocking(AsyncClient.register)
    sign_in = _blocking(AsyncClient.sign_in)
    redeem_sign_in_link = _blocking(AsyncClient.redeem_sign_in_link)
    sign_out = _blocking(AsyncClient.sign_out)
    get_account = _blocking(AsyncClient.get_account)
    change_password = _blocking(AsyncClient.change_password)
    create_token = _blocking(AsyncClient.create_token)
    revoke_token = _blocking(AsyncClient.revoke_token)
    create_sign_in_link = _blocking(AsyncClient.create_sign_in_link)
    create_bot = _blocking(AsyncClient.create_bot)
    get_profile = _blocking(AsyncClient.get_profile)
    rename_player = _blocking(AsyncClient.rename_player)
    delete_player = _blocking(AsyncClient.delete_player)
    list_turns = _blocking(AsyncClient.list_turns)
    set_notices = _blocking(AsyncClient.set_notices)
    list_players = _blocking(AsyncClient.list_players)
    reset_password = _blocking(AsyncClient.reset_password)
    ban_player = _blocking(AsyncClient.ban_player)
    set_admin = _blocking(AsyncClient.set_admin)
    list_held_matches = _blocking(AsyncClient.list_held_matches)
    release_match = _blocking(AsyncClient.release_match)
    create_ticket = _blocking(AsyncClient.create_ticket)
    get_ticket = _blocking(AsyncClient.get_ticket)
    wait_for_ticket = _blocking(AsyncClient.wait_for_ticket)
    cancel_ticket = _blocking(AsyncClient.cancel_ticket)
    list_queues = _blocking(AsyncClient.list_queues)
    get_leaderboard = _blocking(AsyncClient.get_leaderboard)
    list_ratings = _blocking(AsyncClient.list_ratings)
    get_rating_history = _blocking(AsyncClient.get_rating_history)
    get_match_ratings = _blocking(AsyncClient.get_match_ratings)
    list_high_scores = _blocking(AsyncClient.list_high_scores)
    send_chat = _blocking(AsyncClient.send_chat)
    get_chat = _blocking(AsyncClient.get_chat)
    watch_chat = _iterating(AsyncClient.watch_chat)
    moderate_chat = _blocking(AsyncClient.moderate_chat)
    mute_player = _blocking(AsyncClient.mute_player)
    block_player = _blocking(AsyncClient.block_player)
    list_blocks = _blocking(AsyncClient.list_blocks)
    create_report = _blocking(AsyncClient.create_report)
    list_reports = _blocking(AsyncClient.list_reports)
    close_report = _blocking(AsyncClient.close_report)
    watch_names = _iterating(AsyncClient.watch_names)

    create_event = _blocking(AsyncClient.create_event)
    list_events = _blocking(AsyncClient.list_events)
    get_event = _blocking(AsyncClient.get_event)
    watch_event = _iterating(AsyncClient.watch_event)
    watch_place = _iterating(AsyncClient.watch_place)
    list_entrants = _blocking(AsyncClient.list_entrants)
    explain_entrant = _blocking(AsyncClient.explain_entrant)
    get_round = _blocking(AsyncClient.get_round)
    list_rounds = _blocking(AsyncClient.list_rounds)
    get_standings = _blocking(AsyncClient.get_standings)
    get_event_log = _blocking(AsyncClient.get_event_log)
    export_event = _blocking(AsyncClient.export_event)
    enter_event = _blocking(AsyncClient.enter_event)
    claim_place = _blocking(AsyncClient.claim_place)
    leave_event = _blocking(AsyncClient.leave_event)
    check_in = _blocking(AsyncClient.check_in)
    take_seat = _blocking(AsyncClient.take_seat)
    update_event = _blocking(AsyncClient.update_event)
    set_directors = _blocking(AsyncClient.set_directors)
    preview_order = _blocking(AsyncClient.preview_order)
    answer_claim = _blocking(AsyncClient.answer_claim)
    start_event = _blocking(AsyncClient.start_event)
    end_event = _blocking(AsyncClient.end_event)
    set_event_webhook = _blocking(AsyncClient.set_event_webhook)
    preview_roster = _blocking(AsyncClient.preview_roster)
    import_roster = _blocking(AsyncClient.import_roster)
    add_entrant = _blocking(AsyncClient.add_entrant)
    substitute_entrant = _blocking(AsyncClient.substitute_entrant)
    reissue_link = _blocking(AsyncClient.reissue_link)
    mark_present = _blocking(AsyncClient.mark_present)
    withdraw_entrant = _blocking(AsyncClient.withdraw_entrant)
    grant_bye = _blocking(AsyncClient.grant_bye)
    edit_pairings = _blocking(AsyncClient.edit_pairings)
    release_round = _blocking(AsyncClient.release_round)
    take_back_round = _blocking(AsyncClient.take_back_round)
    set_round_terms = _blocking(AsyncClient.set_round_terms)
    pause_event = _blocking(AsyncClient.pause_event)
    resume_event = _blocking(AsyncClient.resume_event)
    add_time = _blocking(AsyncClient.add_time)
    set_result = _blocking(AsyncClient.set_result)
    void_result = _blocking(AsyncClient.void_result)
    replay_table = _blocking(AsyncClient.replay_table)

    def attend_event(
        self,
        event_id: str,
        play: Callable[[str], object],
        *,
        on_place: Callable[[Place], object] | None = None,
    ) -> Place:
        """As AsyncClient's. `play` runs on a worker thread. `on_place` must not use this client."""
        attending = self._client.attend_event(
            event_id, lambda match_id: asyncio.to_thread(play, match_id), on_place=on_place
        )
        return self._run(attending)

    def play_out(
        self, match_id: str, choose: Chooser, *, on_frame: Callable[[Frame], object] | None = None
    ) -> Frame:
        """As AsyncClient's. The two functions run on worker threads, so they may block or use this client."""
        listener = _on_a_thread(on_frame) if on_frame else None
        return self._run(self._client.play_out(match_id, _on_a_thread(choose), on_frame=listener))

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _serve(self) -> None:
        async def until_closed() -> None:
            async with self._client:
                await self._closing.wait()

        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(until_closed())

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        if self._closed:
            work.close()
            raise RuntimeError("The client is closed.")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            # Ctrl-C must stop the call too.
            future.cancel()
