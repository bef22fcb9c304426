"""The public API's methods, read from the protos."""

import importlib
from dataclasses import dataclass
from functools import cache
from typing import Any

from farside.runtime.league_api import LEAGUE_PROTOS
from farside.runtime.refusals import Refusal

# Every service in these modules can be called.
PUBLIC_PROTOS = ("farside.v1.gateway_pb2", *LEAGUE_PROTOS)

# Their protos promise that a repeat changes nothing. `option idempotency_level` says so too.
_IDEMPOTENT = frozenset({"JoinMatch", "Play", "Resign"})


@dataclass(frozen=True)
class Method:
    name: str
    verb: str
    path: str
    grpc_path: str
    request_type: Any
    response_type: Any
    streams: bool
    takes_request_id: bool
    repeatable: bool
    """Whether it may be sent again when nobody knows if it was carried out."""


def method_named(name: str, *, streams: bool) -> Method:
    method = _methods().get(name)
    if method is None:
        raise Refusal("not_found", f"There is no method {name!r}. The methods are: {', '.join(_methods())}.")
    if method.streams != streams:
        raise Refusal("wrong_method", f"Use {'stream' if method.streams else 'call'}() for {name}.")
    return method


@cache
def _methods() -> dict[str, Method]:
    files = [importlib.import_module(module).DESCRIPTOR for module in PUBLIC_PROTOS]
    services = [service for file in files for service in file.services_by_name.values()]
    return {method.name: _described(method) for service in services for method in service.methods}


def _described(method: Any) -> Method:
    from google.protobuf.message_factory import GetMessageClass

    from farside.runtime.proto_json import route_of

    verb, path = route_of(method)
    takes_request_id = "request_id" in method.input_type.fields_by_name
    idempotent = method.name in _IDEMPOTENT or bool(method.GetOptions().idempotency_level)
    return Method(
        name=method.name,
        verb=verb,
        path=path,
        grpc_path=f"/{method.containing_service.full_name}/{method.name}",
        request_type=GetMessageClass(method.input_type),
        response_type=GetMessageClass(method.output_type),
        streams=method.server_streaming,
        takes_request_id=takes_request_id,
        repeatable=verb == "GET" or takes_request_id or idempotent,
    )
