"""The league's public services. The gateway relays, and the client can call, every method of these protos."""

import importlib

from google.protobuf.descriptor import ServiceDescriptor

LEAGUE_PROTOS = (
    "farside.v1.players_pb2",
    "farside.v1.matchmaking_pb2",
    "farside.v1.ratings_pb2",
    "farside.v1.chat_pb2",
    "farside.v1.moderation_pb2",
    "farside.v1.events_pb2",
    "farside.v1.desk_pb2",
)


def league_services() -> list[ServiceDescriptor]:
    files = [importlib.import_module(module).DESCRIPTOR for module in LEAGUE_PROTOS]
    return [service for file in files for service in file.services_by_name.values()]
