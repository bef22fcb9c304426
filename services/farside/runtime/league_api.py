"""The public services that the league alone serves."""

from google.protobuf.descriptor import ServiceDescriptor

from farside.runtime.public_api import public_services


def league_services() -> list[ServiceDescriptor]:
    return [service for service in public_services() if service.name != "GatewayService"]
