"""The store or the broker as a process of its own, set up and repaired as `farside serve` does it."""

import os
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import NoReturn
from urllib.parse import unquote, urlsplit

from farside.runtime.settings import Settings, flag_of
from farside.runtime.settings_check import faults_of
from farside.supervisor.redis_program import find_redis
from farside.supervisor.redis_servers import broker_server, store_server
from farside.supervisor.terminal import CannotServe


def become(kind: str, settings: Settings) -> NoReturn:
    """It listens on `host`, with the port and password of the URL by which the services know it."""
    for fault in faults_of(settings):
        raise CannotServe(fault)
    url = urlsplit(getattr(settings, f"{kind}_url"))
    if not url.password:
        raise CannotServe(f"{flag_of(f'{kind}_url')} must hold the password that this Redis is to demand.")
    if kind == "store" and not settings.store_folder:
        raise CannotServe(f"The store needs {flag_of('store_folder')}.")
    os.umask(0o077)
    try:
        folder = Path(
            settings.store_folder if kind == "store" else mkdtemp(prefix="farside-broker-")
        ).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        server = (
            partial(store_server, maxmemory=settings.store_maxmemory) if kind == "store" else broker_server
        )
        child, _ = server(find_redis(folder), folder, url.port or 6379, unquote(url.password), settings.host)
        with child.guard() as inherited:
            for descriptor in inherited:
                os.set_inheritable(descriptor, True)
            os.chdir(folder)
            os.execve(child.command[0], list(child.command), child.environment)
    except OSError as error:
        raise CannotServe(f"Can't start the {kind}: {error.strerror}: {error.filename}.") from None
