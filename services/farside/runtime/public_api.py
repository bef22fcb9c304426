"""The public calls, as the options in their protos declare them. annotations.proto says what each means.

Protobuf is slow to import, so it is imported only when a call is first looked up.
"""

import importlib
import pkgutil
import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from farside import v1

if TYPE_CHECKING:
    from google.protobuf.message import Message


@dataclass(frozen=True)
class Method:
    name: str
    verb: str
    path: str
    grpc_path: str
    request_type: "type[Message]"
    response_type: "type[Message]"
    streams: bool
    access: str
    """One of "anyone", "player", "director" and "admin"."""
    quota: str
    """Such as "guests", or else empty."""
    cost_field: str
    http_bytes_max: int
    takes_request_id: bool
    repeatable: bool
    caching: str
    """One of "checked" and "lasting", or else empty."""

    @property
    def is_public_read(self) -> bool:
        """It changes nothing and needs no token, so other sites' scripts may make it."""
        return self.access == "anyone" and (self.verb == "GET" or self.streams)

    def quota_cost(self, request: Any) -> int:
        cost = getattr(request, self.cost_field, 1)
        return max(1, cost if isinstance(cost, int) else len(cost))


@cache
def public_services() -> list[Any]:
    """The descriptors of the services whose methods have routes."""
    from farside.v1.annotations_pb2 import route

    modules = sorted(each.name for each in pkgutil.iter_modules(v1.__path__) if each.name.endswith("_pb2"))
    files = [importlib.import_module(f"farside.v1.{module}").DESCRIPTOR for module in modules]
    services = [service for file in files for service in file.services_by_name.values()]
    return [each for each in services if any(m.GetOptions().HasExtension(route) for m in each.methods)]


@cache
def public_methods() -> dict[str, Method]:
    methods: dict[str, Method] = {}
    for method in (each for service in public_services() for each in service.methods):
        if method.name in methods:
            raise ValueError(
                f"Two services have a call {method.name}, and a socket couldn't tell them apart."
            )
        methods[method.name] = _declared(method)
    return methods


def handlers_in(*parts: object) -> dict[str, Any]:
    """A call's handler is the method that is named after it: `get_match` for GetMatch."""
    handlers = {}
    for name in public_methods():
        attribute = re.sub("(?<=.)(?=[A-Z])", "_", name).lower()
        for part in (each for each in parts if hasattr(each, attribute)):
            if name in handlers:
                raise ValueError(f"Two parts have a method {attribute}, and only one can answer {name}.")
            handlers[name] = getattr(part, attribute)
    return handlers


def _declared(method: Any) -> Method:
    from google.protobuf.message_factory import GetMessageClass

    from farside.v1 import annotations_pb2 as pb

    options, fields = method.GetOptions().Extensions, method.input_type.fields_by_name
    if not (options[pb.route] and options[pb.access]):
        raise ValueError(f"{method.full_name} needs both `option (route)` and `option (access)`.")
    verb, path = options[pb.route].split()
    caching = (
        pb.Caching.Name(options[pb.caching]).removeprefix("CACHING_").lower() if options[pb.caching] else ""
    )
    if caching and (verb != "GET" or method.server_streaming or options[pb.access] != pb.ACCESS_ANYONE):
        raise ValueError(f"{method.full_name} can't be cached: it isn't a plain GET that anyone may make.")
    costs = (name for name, field in fields.items() if field.GetOptions().Extensions[pb.quota_cost])
    return Method(
        name=method.name,
        verb=verb,
        path=path,
        grpc_path=f"/{method.containing_service.full_name}/{method.name}",
        request_type=GetMessageClass(method.input_type),
        response_type=GetMessageClass(method.output_type),
        streams=method.server_streaming,
        access=pb.Access.Name(options[pb.access]).removeprefix("ACCESS_").lower(),
        quota=pb.Quota.Name(options[pb.quota]).removeprefix("QUOTA_").lower() if options[pb.quota] else "",
        cost_field=next(costs, ""),
        http_bytes_max=options[pb.http_bytes_max],
        takes_request_id="request_id" in fields,
        repeatable=verb == "GET" or "request_id" in fields or options[pb.repeatable],
        caching=caching,
    )
