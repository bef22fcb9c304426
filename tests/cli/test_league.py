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
