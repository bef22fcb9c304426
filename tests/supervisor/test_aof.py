import pytest
import redis

from farside.supervisor import redis_servers
from farside.supervisor.aof import is_unfinished_write
from farside.supervisor.terminal import CannotServe
from tests.support.system import wait_until

SET = b"*3\r\n$3\r\nSET\r\n$4\r\nlate\r\n$10\r\nab\r\n\0*1\r\nc\r\n"
MULTI, EXEC = b"*1\r\n$5\r\nMULTI\r\n", b"*1\r\n$4\r\nEXEC\r\n"
TRANSACTION = MULTI + SET + SET + EXEC


def last_aof(server):
    return max(server.folder.glob("appendonlydir/*.incr.aof"))


def write_and_crash(server):
    with redis.Redis.from_url(server.url) as client:
        client.set("first", "1")
        client.eval("redis.call('set', 'second', 2) redis.call('set', 'third', 3)", 0)
    server.kill()
    return last_aof(server)


def keys(server):
    with redis.Redis.from_url(server.url, decode_responses=True) as client:
        return sorted(client.keys())


def copies(server):
    return [copy.read_bytes() for copy in server.folder.glob("before-repair-*/*")]


@pytest.mark.parametrize("zeros", [0, 1, 4096])
def test_a_write_cut_at_any_byte_is_unfinished(zeros):
    for write in (SET, TRANSACTION):
        assert all(is_unfinished_write(write[:cut] + bytes(zeros)) for cut in range(len(write)))


@pytest.mark.parametrize("tail", [b"junk", bytes(9) + SET, SET[:20] + bytes(40) + SET, SET[:9] + TRANSACTION])
def test_anything_written_after_the_damage_is_not(tail):
    assert not is_unfinished_write(tail)


@pytest.mark.parametrize(
    "tail",
    [b"*", SET[:-1], MULTI + SET, TRANSACTION[:-3], bytes(1), bytes(4096), MULTI + SET[:15] + bytes(4096)],
    ids=["one byte", "command", "no EXEC", "half an EXEC", "a zero", "zeros", "torn, then zeros"],
)
def test_a_torn_end_is_cut_and_a_copy_kept(redis_server, capfd, tail):
    aof = write_and_crash(redis_server)
    sound = aof.read_bytes()
    aof.write_bytes(sound + tail)

    redis_server.start()

    assert keys(redis_server) == ["first", "second", "third"]
    assert aof.read_bytes() == sound
    assert copies(redis_server) == [sound + tail]
    assert f"unfinished write of {len(tail)} bytes" in capfd.readouterr().err


def test_a_file_of_only_zeros_after_a_rewrite_is_repaired(redis_server):
    with redis.Redis.from_url(redis_server.url) as client:
        client.set("first", "1")
        client.bgrewriteaof()
        wait_until(lambda: not client.info("persistence")["aof_rewrite_in_progress"])
    redis_server.kill()
    last_aof(redis_server).write_bytes(bytes(512))

    redis_server.start()

    assert keys(redis_server) == ["first"]


def test_a_sound_file_is_left_alone(redis_server, capfd):
    write_and_crash(redis_server)

    redis_server.start()

    assert keys(redis_server) == ["first", "second", "third"]
    assert (copies(redis_server), capfd.readouterr().err) == ([], "")


def test_damage_before_acknowledged_writes_is_refused_untouched(redis_server):
    aof = write_and_crash(redis_server)
    damaged = aof.read_bytes().replace(b"$5\r\nfirst", bytes(9))
    aof.write_bytes(damaged)

    with pytest.raises(CannotServe, match="damaged at byte"):
        redis_server.start()

    assert aof.read_bytes() == damaged


def test_a_second_redis_never_starts_on_a_live_ones_file(redis_server, monkeypatch):
    monkeypatch.setattr(redis_servers, "_OLD_STORE_PATIENCE_S", 0)

    with pytest.raises(CannotServe, match="earlier Redis is still running"):
        redis_server.start()
