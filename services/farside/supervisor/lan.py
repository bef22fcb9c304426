"""`farside serve --lan`: how the room finds the server, and how its host becomes the first admin."""

import subprocess
import sys
from collections.abc import Iterable
from ipaddress import IPv4Address
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr

from farside.runtime.networks import authority
from farside.supervisor.terminal import say, say_in_white_on_black

EVERY_ADDRESS = "0.0.0.0"
_LINK_S_MAX = 30
_WIRELESS = ("wl", "en0", "ap")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "tun", "tap", "utun", "wg", "tailscale")
_QUIET_MODULES = 3


def room_addresses(adapters: Iterable[ifaddr.Adapter]) -> list[str]:
    """The likeliest first. Routes aren't asked, as a hotspot with no internet has no default one."""
    ranked = []
    for adapter in adapters:
        for address in (IPv4Address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            virtual, wireless = adapter.name.startswith(_VIRTUAL), adapter.name.startswith(_WIRELESS)
            if not address.is_loopback:
                ranked.append(((virtual, address.is_link_local, not wireless, address.is_global), address))
    return [str(address) for _, address in sorted(ranked)]


def qr_lines(text: str) -> list[str]:
    """Two rows of modules to a line, so that they are square. The light ones are drawn."""
    import segno  # Late, since every service would otherwise inherit it.

    rows = [list(row) for row in segno.make_qr(text).matrix_iter(border=_QUIET_MODULES)]
    rows.append([0] * len(rows))
    return [
        "".join("█▀▄ "[2 * upper + lower] for upper, lower in zip(rows[at], rows[at + 1], strict=True))
        for at in range(0, len(rows) - 1, 2)
    ]


def welcome(host: str, own_url: str, data: Path) -> None:
    hosts = room_addresses(ifaddr.get_adapters()) if host in (EVERY_ADDRESS, "::") else [host]
    urls = [f"http://{authority(each, urlsplit(own_url).port or 80)}" for each in hosts]
    say("")
    if urls:
        say_in_white_on_black(qr_lines(urls[0]))
        say(f"Players on this network scan the code, or open {urls[0]}")
    else:
        say("This machine is on no network. Join the Wi-Fi or start a hotspot, then start this again.")
    if urls[1:]:
        say(f"If that doesn't reach it, try: {' '.join(urls[1:])}")
    say(_admin_line(urls[0] if urls else own_url, data))


def _admin_line(url: str, data: Path) -> str:
    # In a process of its own, which keeps gRPC's threads out of the one that starts all the others.
    command = [sys.executable, "-P", "-m", "farside", "admin", "link", "--data", str(data)]
    try:
        asked = subprocess.run(command, capture_output=True, text=True, timeout=_LINK_S_MAX, process_group=0)
    except subprocess.TimeoutExpired:
        return "The first admin's link didn't come in time. `farside admin link` makes one."
    if asked.returncode:
        return asked.stderr.strip().removeprefix("Error: ")
    code = urlsplit(asked.stdout.strip()).fragment
    return f"For you alone, to become the first admin. It works once: {url}/sign-in#{code}"
