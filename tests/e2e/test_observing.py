import asyncio
import json

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from farside.v1 import match_pb2, match_pb2_grpc
from tests.support.system import wait_until
from tests.support.tables import refusal_of, seated, store_of


async def test_every_service_has_metrics_and_json_logs_that_hold_no_secret(make_system):
    system = await asyncio.to_thread(make_system, "--games", "deep-scan", env={"FARSIDE_LOG_LEVEL": "debug"})
    async with seated(system) as table:
        await refusal_of(table.clients[0].play(table.match_id, 0, {"kind": "a-secret-plan"}))
        await table.finish()
        header, _, *moves = await table.clients[0].export(table.match_id)
    tokens = [client.token for client in table.clients]
    hidden = [*tokens, json.loads(header)["setup"]["seed"], system.addresses()["internal_token"]]

    await asyncio.to_thread(system.wait_all_ready)
    for name in system.addresses()["metrics"]:
        log, metrics = system.log(name), " ".join(system.metrics(name))
        assert {json.loads(line)["service"] for line in log.splitlines()} == {name}
        assert [line for line in log.splitlines() if json.loads(line)["level"] == "error"] == []
        assert [each for each in (*hidden, "cards", "cubes", "a-secret-plan") if each in log] == []
        assert [each for each in (table.match_id, *table.ids) if each in metrics] == []
        assert "process_cpu_seconds_total" in metrics
    assert system.metrics("gateway")["farside_moves_total"] == len(moves)
    assert system.metrics("match-1")['farside_matches_finished_total{game="deep-scan"}'] == 1
    assert system.metrics("rules-deep-scan")['farside_rules_jobs_total{game="deep-scan"}'] > len(moves)
    on_disk = b"".join(path.read_bytes() for path in system.data.glob("store/appendonlydir/*"))
    assert (table.ids[0].encode() in on_disk, any(token.encode() in on_disk for token in tokens)) == (
        True,
        False,
    )


@pytest.mark.parametrize(("address", "service"), [("grpc", "GatewayService"), ("match", "MatchService")])
def test_grpc_servers_have_health_and_reflection(system, address, service):
    with grpc.insecure_channel(system.addresses()[address], [("grpc.enable_http_proxy", 0)]) as channel:
        check, request = health_pb2_grpc.HealthStub(channel).Check, health_pb2.HealthCheckRequest()

        wait_until(lambda: check(request).status == health_pb2.HealthCheckResponse.SERVING)

        assert f"farside.v1.{service}" in ProtoReflectionDescriptorDatabase(channel).get_services()


def test_the_match_service_and_the_store_want_their_secrets(system):
    channel = grpc.insecure_channel(system.addresses()["match"], [("grpc.enable_http_proxy", 0)])
    with channel, pytest.raises(grpc.RpcError) as raised:
        match_pb2_grpc.MatchServiceStub(channel).Games(match_pb2.GamesRequest())

    assert raised.value.code() == grpc.StatusCode.UNAUTHENTICATED
    with store_of(system) as store:
        assert store.config_get("requirepass")["requirepass"]
        assert store.config_get("appendfsync") == {"appendfsync": "always"}
