import pytest
import segno
from ifaddr import IP, Adapter

from farside.supervisor.lan import qr_lines, room_addresses


def adapters(**addresses):
    return [Adapter(name, name, [IP(address, 24, name)]) for name, address in addresses.items()]


@pytest.mark.parametrize(
    ("found", "offered"),
    [
        (
            adapters(lo="127.0.0.1", docker0="172.17.0.1", eth0="10.0.0.9", wlp3s0="192.168.1.20"),
            ["192.168.1.20", "10.0.0.9", "172.17.0.1"],
        ),
        (adapters(en0="169.254.3.3", bridge100="192.168.2.1"), ["192.168.2.1", "169.254.3.3"]),
        (adapters(lo="127.0.0.1", wlan0=("fe80::1", 0, 2)), []),
    ],
)
def test_the_wifi_address_comes_first(found, offered):
    assert room_addresses(found) == offered


def test_the_terminal_draws_every_light_module_with_a_margin():
    url = "http://192.168.1.20:8000"
    light = []
    for line in qr_lines(url):
        light += [[block in "█▀" for block in line], [block in "█▄" for block in line]]

    modules = [[not module for module in row] for row in segno.make_qr(url).matrix]
    assert [row[3:-3] for row in light[3 : 3 + len(modules)]] == modules
    assert all(map(all, light[:3] + light[3 + len(modules) :]))
