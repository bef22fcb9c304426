"""Finds a method of the public API by its name."""

from farside.runtime.public_api import Method, public_methods
from farside.runtime.refusals import Refusal


def method_named(name: str, *, streams: bool) -> Method:
    methods = public_methods()
    if (method := methods.get(name)) is None:
        raise Refusal("not_found", f"There is no method {name!r}. The methods are: {', '.join(methods)}.")
    if method.streams != streams:
        raise Refusal("wrong_method", f"Use {'stream' if method.streams else 'call'}() for {name}.")
    return method
