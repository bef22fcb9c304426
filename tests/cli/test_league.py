import json

from farside.client import Client
from tests.support.league import PASSWORD, new_username
from tests.support.system import wait_until
from tests.support.terminals import assert_refused, user_of


def test_the_host_makes_an_admin_who_signs_in_and_resets_a_password(system, tmp_path):
    host, player = new_username(), new_username()
    with user_of(system.url, tmp_path) as user:
        assert_refused(user.run("admin", "create", host, "--data", str(tmp_path)), "No server is running")
        assert_refused(user.run("admin", "create", host, "--data", str(system.data)), "Password")
        assert (
            "is an admin"
            in user.run("admin", "create", host, "--data", str(system.data), keys=PASSWORD + "\r\n").stdout
        )
        assert "signed in" in user.run("account", "sign-in", host, keys=PASSWORD).stdout
        user.run("account", "register", player, "--name", "Ada", keys=PASSWORD)

        link = user.run("admin", "reset-password", player).stdout.strip()
        assert link.startswith(system.url + "/sign-in#")
        assert user.run("account", "redeem", link, "--name", "Ada").stdout == "You are signed in as Ada.\n"


def test_a_guest_queues_chats_and_is_rated(system, tmp_path):
    with user_of(system.url, tmp_path) as user, Client(system.url) as rival:
        rival.create_guest("Rival")
        waiting = user.start("queue", "deep-scan", "--rated", "--bank", "930", "--json")
        waiting.expect("Waiting for a table of 2")
        ticket = rival.wait_for_ticket(
            rival.create_ticket("deep-scan", rated=True, clock={"bank_s": 930}).ticket_id
        )
        waiting.expect(ticket.match_id)

        rival.send_chat("Good luck", match_id=ticket.match_id)
        assert "[table] Rival: Good luck" in user.run("chat", "read", "--match", ticket.match_id).stdout
        rival.resign(ticket.match_id)
        assert_refused(user.run("account", "sign-in", "someone", keys=PASSWORD), "would be lost")
        (rating,) = wait_until(lambda: json.loads(user.run("ratings", "of", "--json").stdout))
        assert (rating["rating"], rating["provisional"]) == (1658, True)


def test_a_terminal_offers_a_few_queues_and_then_one_where_someone_waits_or_a_bot(system, tmp_path):
    with user_of(system.url, tmp_path) as user, Client(system.url) as rival:
        rival.create_guest("Rival")
        listed = user.run("queue", "drop-pods", "--list").stdout
        assert "queue drop-pods --players 2 --rated --preset quick --per-move 60 --bank 300" in listed

        waiting = user.start("queue", "drop-pods", tty=True)
        number = waiting.expect(r"(\d)\. Standard, rated")[1]
        waiting.expect("Which queue")
        waiting.type(number)
        waiting.expect("bots")
        ticket = rival.create_ticket("drop-pods", preset="quick", rated=True, clock={"bank_s": 931})
        waiting.type(waiting.expect(r"Quick, rated.*1 waiting. To switch, type (\d+)")[1])
        match_id = rival.wait_for_ticket(ticket.ticket_id).match_id
        waiting.expect("The match is rated")
        rival.resign(match_id)
        waiting.expect("Ratings in the variant quick:")
        assert "drop-pods (quick)" in user.run("ratings", "of").stdout
        assert "Rival" in user.run("ratings", "top", "drop-pods", "--variant", "quick").stdout

        alone = user.start("queue", "drop-pods", "--option", "radius=6", "--bank", "932", tty=True)
        alone.expect("or wait")
        alone.type("bots")
        alone.expect("Sensible bot")


def test_a_player_reports_and_blocks_and_is_told_when_signed_out(system, tmp_path):
    host, ada = new_username(), new_username()
    with user_of(system.url, tmp_path) as user, Client(system.url) as rita, Client(system.url) as elsewhere:
        user.run("admin", "create", host, "--data", str(system.data), keys=PASSWORD)
        user.run("account", "sign-in", host, "--name", "Host", keys=PASSWORD)
        assert_refused(user.run("account", "register", host, keys=PASSWORD), "is taken")
        assert len(list(tmp_path.rglob("tokens/*.json"))) == 1
        user.run("account", "register", ada, keys=PASSWORD)
        ids = [rita.create_guest("Rita").player_id, elsewhere.sign_in(ada, PASSWORD).player_id]
        match_id = rita.create_match("deep-scan", ids).match_id
        line = rita.send_chat("Rude", match_id=match_id)

        report = user.run("chat", "report", "--match", match_id, "--line", line.line_id).stdout.split()[-1][
            :-1
        ]
        user.run("chat", "block", ids[0])
        assert [each.name for each in elsewhere.list_blocks().blocked] == ["Rita"]
        listed = user.run("admin", "reports", "--limit", "200", "--name", "Host").stdout
        assert "[table] Rita: Rude" in listed.partition(report)[2]
        user.run("admin", "close-report", report, "mute-everywhere", "--name", "Host")
        assert "every chat" in rita.get_chat(match_id=match_id).silenced

        elsewhere.change_password(PASSWORD, "another long password")
        refused = user.run("chat", "blocks")
        assert_refused(refused, "You were signed out")
        assert "farside account sign-in" in refused.stderr
        assert user.run("account", "sign-out").stdout == "You are signed out.\n"
