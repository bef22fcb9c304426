"""What the site sends again when a connection drops before the answer."""

import json

LOAD = "(name) => import(new URL(name, document.querySelector('script[type=module]').src))"


class LostAnswers:
    """A page's sockets. The first answer to each call in `names` is lost with its connection."""

    def __init__(self, page, *names):
        self._names, self._sent = set(names), []
        page.route_web_socket("**/v1/socket", self._connect)

    def bodies(self, name):
        return [each["body"] for each in self._sent if each["call"] == name]

    def _connect(self, near):
        far, calls = near.connect_to_server(), {}

        def ask(message):
            self._sent.append(request := json.loads(message))
            calls[request["id"]] = request["call"]
            far.send(message)

        def answer(message):
            if (name := calls.get(json.loads(message)["id"])) in self._names:
                self._names.remove(name)
                near.close()
            else:
                near.send(message)

        near.on_message(ask)
        far.on_message(answer)


def run(page, body):
    return page.evaluate(f"""async () => {{
      const load = {LOAD};
      const {{ signedIn }} = await load("shell/me.js"), {{ call }} = await load("shell/api.js");
      {body}
    }}""")


def test_a_browser_never_makes_two_guests_and_repeats_only_what_the_protos_allow(visit):
    page = visit().page
    socket = LostAnswers(page, "CreateGuest", "RenamePlayer", "CreateMatch")
    page.goto("/")

    assert run(page, "return signedIn('Ada').catch((refusal) => refusal.code)") == "unavailable"
    first, second = run(page, "return Promise.all([signedIn('Bo'), signedIn('Cy')])")
    assert first == second
    assert socket.bodies("CreateGuest") == [{"name": "Ada"}, {"name": "Bo"}]

    assert run(page, "return call('RenamePlayer', { name: 'Di' })")["name"] == "Di"
    assert len(socket.bodies("RenamePlayer")) == 2

    request = {"game": "deep-scan", "players": [first["player_id"], "open"]}
    run(page, f"return call('CreateMatch', {json.dumps(request)})")
    sent, again = socket.bodies("CreateMatch")
    assert sent["request_id"]
    assert again == sent
