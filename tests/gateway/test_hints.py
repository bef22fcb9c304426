"""Hosted experts, and hints."""

from tests.support.tables import eventually, refusal_of, seated

SLOW_JOBS = 'farside_rules_jobs_total{game="deep-scan"}'


async def test_the_levels_are_listed_only_for_a_game_with_an_expert(system):
    async with seated(system, seats=1, game=None) as table:
        games = {game.id: game for game in await table.clients[0].list_games()}

    levels = [(level.title, level.bot, level.searches) for level in games["deep-scan"].levels]
    assert levels == [("Easy", "novice", False), ("Medium", "sensible", False), ("Hard", "expert", True)]
    assert games["escape-pod"].levels == []


async def test_a_hint_can_be_played_and_an_expert_answers_from_the_slow_queue(system):
    async with seated(system, seats=1, game=None) as table:
        (client,) = table.clients
        table.ids.append("bot:expert")
        await table.start("deep-scan")

        for _ in range(3):
            frame, hint = await table.turn(), await client.hint(table.match_id)
            assert (hint.move in frame.offers, hint.move_number) == (True, frame.move_number)
            assert hint.label
            assert await client.hint(table.match_id) == hint
            assert (await client.get_frame(table.match_id)).frame == frame.frame
            await table.play(frame, hint.move)
        await client.resign(table.match_id)
        assert (await refusal_of(client.hint(table.match_id))).code == "match_over"

        # With no hint asked for, only the expert's own search can reach that worker.
        before = system.metrics("rules-slow").get(SLOW_JOBS, 0)
        table.match_id = (await client.create_match("deep-scan", table.ids[::-1])).match_id
        await (await table.watch(client)).until(lambda frame: frame.awaited)
        assert system.metrics("rules-slow")[SLOW_JOBS] > before


async def test_there_is_no_hint_out_of_turn_against_a_person_in_an_event_or_with_no_expert(system):
    async with seated(system) as table:
        client, me = table.clients[0], table.ids[0]
        waiting = await client.create_match("deep-scan", ["bot:random", me], bot_pace_ms=5_000)
        real_time = await client.create_match("escape-pod", [me, "bot:random", "bot:random"])
        event_id = (await client.create_event("Open", "deep-scan")).event_id
        await client.enter_event(event_id)
        await client.add_entrant(event_id, "bot:random")
        await client.start_event(event_id)

        async def own_table():
            return [each for each in await client.list_matches(player_id=me) if each.event_id]

        (in_event,) = await eventually(own_table)
        matches = (waiting.match_id, table.match_id, in_event.match_id, real_time.match_id)
        refusals = [await refusal_of(client.hint(match_id)) for match_id in matches]
        await client.resign(real_time.match_id)

    assert [(each.code, each.message) for each in refusals] == [
        ("not_your_turn", "It isn't your move."),
        ("forbidden", "There are hints only where all but your partners are hosted bots."),
        ("forbidden", "There are no hints in events or in rated play."),
        ("not_found", "Escape Pod One Launching has no expert to give a hint."),
    ]


async def test_two_people_get_hints_as_a_team_but_not_as_rivals(system):
    async with seated(system, game=None) as table:
        client = table.clients[0]
        team = await client.create_match("hubble", table.ids)
        rivals = await client.create_match("hubble", table.ids, options={"mode": "competitive"})

        assert (await client.get_match(team.match_id)).cooperative
        assert not (await client.get_match(rivals.match_id)).cooperative
        assert (await client.hint(team.match_id)).label
        assert (await refusal_of(client.hint(rivals.match_id))).code == "forbidden"
