"""What can't work is refused in one sentence, and leaves nothing running."""

import os
import socket

import pytest

from farside.supervisor.ports import Ports
from farside.supervisor.redis_program import find_redis


@pytest.fixture
def refusal(make_system):
    find_redis()  # A first fetch would add a line.

    def refused(*args, **options):
        system = make_system(*args, start=False, **options)
        system.launch()
        assert system.wait() == 1
        [sentence] = system.output().splitlines()
        return sentence

    return refused


def test_a_second_serve_on_a_folder_leaves_the_first_alone(system, refusal):
    before = system.pids()["store"], system.addresses()

    assert f"already running on the data folder {system.data}" in refusal(data=system.data)
    assert (system.pids()["store"], system.addresses()) == before


@pytest.mark.parametrize("flag", ["--port", "--grpc-port"])
def test_a_port_in_use(refusal, flag):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]

        assert f"Port {port} is already in use" in refusal(flag, str(port))


def test_one_port_for_both_http_and_grpc(refusal):
    with Ports() as ports:
        port = str(ports.reserve())

        assert "both HTTP and gRPC" in refusal("--port", port, "--grpc-port", port)


def test_a_folder_that_is_a_file_or_under_one(refusal, tmp_path):
    (tmp_path / "file").write_text("kept")

    assert "isn't a folder" in refusal(data=tmp_path / "file")
    assert "Can't write to the data folder" in refusal(data=tmp_path / "file" / "data")
    assert (tmp_path / "file").read_text() == "kept"


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write anywhere.")
def test_a_read_only_folder(refusal, tmp_path):
    tmp_path.chmod(0o500)

    assert "Permission denied" in refusal(data=tmp_path)


def test_an_unknown_game_by_flag_or_environment(refusal):
    assert "no game 'ludo' (installed: " in refusal("--games", "deep-scan,ludo")
    assert "no game 'ludo' (installed: " in refusal(env={"FARSIDE_GAMES": "ludo"})


def test_a_hosts_redis_that_cant_be_used_is_named_without_its_password(refusal, redis_server):
    wrong = f"redis://:hunter2@{redis_server.url.partition('@')[2]}"
    sentences = [refusal("--store-url", wrong), refusal("--store-url", "hunter2")]
    redis_server.kill()
    sentences.append(refusal("--store-url", wrong))

    assert all("--store-url" in sentence and "hunter2" not in sentence for sentence in sentences)
