"""One run of a whole system, from claiming its folder to its last child's exit."""

import os
import resource
import time
from contextlib import suppress

from farside.runtime.probe import gateway_fault
from farside.supervisor import forking, lan
from farside.supervisor.child import Tier
from farside.supervisor.folder import DataFolder
from farside.supervisor.plan import LaunchPlan, ServeOptions, make_plan
from farside.supervisor.ports import Ports
from farside.supervisor.processes import Processes
from farside.supervisor.redis_servers import answers
from farside.supervisor.reloader import Reloader
from farside.supervisor.terminal import CannotServe, say, say_ready

# Counted from when the store has loaded, which takes as long as its size demands.
START_S_MAX = 180
OPEN_FILES_WANTED = (1_048_576, 65_536, 10_240)
_ORPHANS_PATIENCE_S = 5


def run(options: ServeOptions, reloader: Reloader | None = None) -> None:
    """Returns once told to stop, or raises CannotServe. Either way, no child is left."""
    os.umask(0o077)
    _raise_open_files_limit()
    folder = DataFolder(options.data.absolute())
    with folder.claimed(), Ports(_ORPHANS_PATIENCE_S if folder.was_left_running() else 0) as ports:
        try:
            folder.write_pids({})
            plan = make_plan(options, folder, ports)
            folder.write_addresses(plan.addresses)
            if backups := plan.addresses.get("backups"):
                folder.note_backups(backups["folder"])
            elif warning := folder.ended_backups():
                say(f"WARNING: {warning}")
            folder.write_scrape_targets(plan.addresses["metrics"], options.choices.prometheus_targets)
        except OSError as error:
            raise folder.unwritable(error) from None
        with Processes(folder) as processes:
            processes.start(child for child in plan.children if child.tier <= Tier.BROKER)
            services = {each.name: (each.service, each.environment) for each in plan.children if each.service}
            forking.warm_up(options.games, services)
            _bring_up(plan, processes, folder)
            if options.lan and not processes.stopping:
                lan.welcome(options.host, plan.http, options.data.absolute())
            if reloader:
                reloader.keep_fresh(processes, plan.http)
            processes.tend_until(lambda: False, 10)
            say("Stopping.")


def _bring_up(plan: LaunchPlan, processes: Processes, folder: DataFolder) -> None:
    processes.tend_until(lambda: all(map(answers, plan.own_redis_urls)), 0.02)
    processes.start(child for child in plan.children if Tier.BROKER < child.tier < Tier.CLIENTS)
    deadline = time.monotonic() + START_S_MAX

    def healthy() -> bool:
        trouble = gateway_fault(plan.http)
        if trouble and time.monotonic() >= deadline:
            raise CannotServe(f"Not ready after {START_S_MAX} s. {trouble} See {folder.logs}.")
        return not trouble

    processes.tend_until(healthy, 0.05)
    if processes.stopping:
        return
    processes.has_been_ready = True
    processes.start(child for child in plan.children if child.tier == Tier.CLIENTS)
    say_ready(plan.public)
    say(f"gRPC is at {plan.grpc}, and logs are in {folder.logs}. Ctrl-C stops everything.")


def _raise_open_files_limit() -> None:
    """Each connection is an open file, and the usual limit is 1,024 or less. Children inherit this one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, yet refuses a high one.
    for wanted in OPEN_FILES_WANTED:
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft == resource.RLIM_INFINITY or soft >= limit:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return
