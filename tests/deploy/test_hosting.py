"""One server as a host runs it: behind the real nginx and Caddy, with a certificate that gets renewed."""

import asyncio
import json
import os
import pty
import shutil
import signal
import socket
import ssl
import stat
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import pytest
import redis

from farside.client import AsyncClient, Refusal
from farside.gateway import certificate
from farside.runtime.settings import Settings
from farside.runtime.settings_check import faults_of
from farside.supervisor.ports import Ports
from tests.support.certificates import self_signed
from tests.support.programs import ROOT, program
from tests.support.system import FARSIDE, System, is_running, wait_until
from tests.support.tables import WAIT_S_MAX

NAME = "games.example.org"
GUESTS_MAX = 20


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    cert, key = self_signed(folder / "live")
    flags = ["--games", "deep-scan", "--cores", "1", "--tls-cert", cert, "--tls-key", key]
    flags += ["--trusted-proxies", "127.0.0.1", "--limit-scale", "0.01", "--store-maxmemory", "64mb"]
    with System(
        folder / "data", [*flags, "--prometheus-targets", str(folder / "targets.json")], {}
    ) as system:
        system.cert, system.key, system.folder = cert, key, folder
        system.plain = system.addresses()["http"].removeprefix("http://")
        yield system


def replaced(text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def nginx(folder, port, http, grpc, cert, key, changes):
    site = replaced(
        (ROOT / "deploy/nginx.conf").read_text(),
        {
            "listen 443": f"listen 127.0.0.1:{port}",
            f"/etc/letsencrypt/live/{NAME}/fullchain.pem": cert,
            f"/etc/letsencrypt/live/{NAME}/privkey.pem": key,
            "127.0.0.1:8000": http,
            "127.0.0.1:50051": grpc,
            **changes,
        },
    )
    scratch = "".join(
        f"{each}_temp_path {folder};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch}"
    (folder / "nginx.conf").write_text(f"{main}\n{site} }}")
    return [program("nginx"), "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf"]


def caddy(folder, port, http, grpc, cert, key, _):
    site = replaced(
        (ROOT / "deploy/Caddyfile").read_text(),
        {
            f"{NAME} {{": f"https://127.0.0.1:{port} {{\nbind 127.0.0.1\ntls {cert} {key}",
            "127.0.0.1:8000": http,
            "127.0.0.1:50051": grpc,
        },
    )
    (folder / "Caddyfile").write_text(f"{{\nadmin off\nauto_https off\n}}\n{site}")
    return [program("caddy"), "run", "--config", folder / "Caddyfile"]


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def proxy(kind, folder, http, grpc, tls, changes=None):
    with Ports() as ports:
        port = ports.reserve()
    command = kind(folder, port, http, grpc, *tls, changes or {})
    with subprocess.Popen(command, env={"HOME": str(folder)}) as process:
        try:
            wait_until(lambda: process.poll() is not None or accepts(port), "the proxy to listen")
            assert process.poll() is None
            yield f"https://127.0.0.1:{port}"
        finally:
            process.kill()


def visitor(url, cert, address):
    connector = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=cert), local_addr=(address, 0))
    return aiohttp.ClientSession(url, connector=connector, headers={"Origin": url})


async def guests_granted(http, headers=None):
    answers = [
        await http.post("/v1/guests", json={"name": "Ada"}, headers=headers) for _ in range(GUESTS_MAX + 1)
    ]
    return sum(each.status == 200 for each in answers)


@pytest.mark.parametrize("kind", [nginx, caddy])
async def test_a_match_is_watched_through_the_shipped_file_by_every_transport(system, hosted, tmp_path, kind):
    with proxy(kind, tmp_path, f"127.0.0.1:{system.port}", system.grpc, (hosted.cert, hosted.key)) as url:
        for transport in ("http", "websocket", "grpc"):
            server = url.replace("https", "grpcs") if transport == "grpc" else url
            async with (
                asyncio.timeout(WAIT_S_MAX),
                AsyncClient(server, transport=transport, ca_file=hosted.cert, retry_s=0) as client,
                AsyncClient(system.url) as other,
            ):
                players = [(await each.create_guest("Ada")).player_id for each in (client, other)]
                match = await client.create_match("deep-scan", players, private=True)
                frames = aiter(client.watch(match.match_id))
                assert (await anext(frames)).result is None
                await other.resign(match.match_id)
                assert [each.result.ending async for each in frames] == ["resignation"]
        async with visitor(url, hosted.cert, "127.0.0.1") as http:
            assert (await http.post("/v1/session/restore")).status == 200
            await (await http.ws_connect("/v1/socket")).close()


@pytest.mark.parametrize(("kind", "network"), [(nginx, "127.0.1"), (caddy, "127.0.2")])
async def test_each_client_of_a_proxy_has_its_own_limits_whatever_it_claims(hosted, tmp_path, kind, network):
    with proxy(kind, tmp_path, hosted.plain, hosted.grpc, (hosted.cert, hosted.key)) as url:
        for address in (f"{network}.1", f"{network}.2"):
            async with visitor(url, hosted.cert, address) as http:
                assert await guests_granted(http, {"X-Forwarded-For": "192.0.2.1"}) == GUESTS_MAX


async def test_nginx_with_no_forwarded_address_and_no_port_in_the_host_header(hosted, tmp_path):
    usual = {"Host $http_host": "Host $host", "proxy_set_header X-Forwarded-For": "#"}
    with proxy(nginx, tmp_path, hosted.plain, hosted.grpc, (hosted.cert, hosted.key), usual) as url:
        async with visitor(url, hosted.cert, "127.0.3.1") as http:
            assert await guests_granted(http) == GUESTS_MAX
            assert (await http.post("/v1/session/restore")).status == 200
            await (await http.ws_connect("/v1/socket")).close()
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await http.ws_connect("/v1/socket", origin="https://elsewhere.example")
    wait_until(lambda: "sent no X-Forwarded-For" in hosted.log("gateway"))


def served(port):
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2", "http/1.1"])
    with context.wrap_socket(socket.create_connection(("127.0.0.1", port))) as connection:
        return ssl.DER_cert_to_PEM_cert(connection.getpeercert(binary_form=True))


def test_sighup_reads_a_renewed_certificate_for_both_ports_and_stops_nothing(hosted, tmp_path):
    ports, pids = (hosted.port, int(hosted.grpc.rpartition(":")[2])), hosted.pids()
    old, (cert, key) = Path(hosted.cert).read_text(), self_signed(tmp_path)

    shutil.copy(cert, hosted.cert)
    for pid in (hosted.pid, *pids.values()):
        os.kill(pid, signal.SIGHUP)
    wait_until(lambda: "the old one stays" in hosted.log("gateway"))
    assert list(map(served, ports)) == [old] * 2

    shutil.copy(key, hosted.key)
    os.kill(hosted.pid, signal.SIGHUP)
    wait_until(lambda: list(map(served, ports)) == [Path(cert).read_text()] * 2)
    assert hosted.pids() == pids


@pytest.mark.slow
def test_a_renewed_certificate_is_read_with_no_signal(hosted):
    self_signed(Path(hosted.cert).parent)
    renewed = Path(hosted.cert).read_text()
    wait_until(lambda: served(hosted.port) == renewed, "the new certificate", 3 * certificate.CHECK_EVERY_S)


def test_another_user_can_read_the_targets_and_the_store_has_its_bound(hosted):
    targets = hosted.folder / "targets.json"
    assert stat.S_IMODE(targets.stat().st_mode) == 0o644
    assert "gateway" in [each["labels"]["instance"] for each in json.loads(targets.read_text())]
    with redis.Redis.from_url(hosted.addresses()["store"]) as store:
        assert store.info("memory")["maxmemory"] == 64 * 2**20


@pytest.mark.parametrize("size", ["512", "1mb", "lots", "-1gb", "1.5gb", "1gb\nsave 1 1"])
def test_a_bound_that_redis_would_misread_or_that_holds_nothing_is_refused(size):
    assert "such as 512mb" in next(faults_of(Settings(store_maxmemory=size)))


@pytest.mark.slow
async def test_a_grpc_client_notices_a_server_that_has_gone_silent(hosted):
    async with AsyncClient(hosted.url, transport="grpc", ca_file=hosted.cert, retry_s=0) as client:
        async with visitor(hosted.url, hosted.cert, "127.0.4.1") as http:
            guest = await (await http.post("/v1/guests", json={"name": "Ada"})).json()
        client.token = guest["token"]
        match = await client.create_match("deep-scan", [guest["player_id"], "bot:sensible"], private=True)
        frames = aiter(client.watch(match.match_id))
        while not (await anext(frames)).offers:
            pass
        hosted.send_signal("gateway", signal.SIGSTOP)
        try:
            with pytest.raises(Refusal):
                await asyncio.wait_for(anext(frames), 60)
        finally:
            hosted.send_signal("gateway", signal.SIGCONT)


@pytest.mark.slow
def test_closing_its_terminal_stops_the_server(tmp_path):
    ours, theirs = pty.openpty()
    command = [*FARSIDE, "serve", "--data", tmp_path, "--port", "0", "--games", "deep-scan", "--cores", "1"]
    log_in = f"import os, sys; os.login_tty({theirs}); os.execvp(sys.argv[1], sys.argv[1:])"
    with subprocess.Popen([sys.executable, "-c", log_in, *command], pass_fds=[theirs]) as serve:
        try:
            os.close(theirs)
            with open(ours, "rb") as screen:
                assert any(b"Ctrl-C stops" in line for line in screen)
                pids = json.loads((tmp_path / "pids.json").read_text()).values()
            serve.wait(WAIT_S_MAX)
        finally:
            serve.kill()
    assert not any(map(is_running, pids))
