"""A real PostgreSQL server, on loopback."""

import os
import secrets
import shutil
import signal
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from farside.supervisor.ports import Ports
from farside.supervisor.reaper import Reaper
from tests.support.programs import program
from tests.support.system import wait_until

# It refuses to run as root. Popen's own `user` would take a whole fork, which gRPC's threads can abort.
_AS_NOBODY = ["setpriv", "--reuid=nobody"] if os.geteuid() == 0 else []


class Postgres(ExitStack):
    def __enter__(self):
        debians = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"))
        self._programs = Path(debians[-1] if debians else program("postgres")).resolve().parent
        self._folder = self.enter_context(TemporaryDirectory(prefix="farside-postgres-"))
        if _AS_NOBODY:
            shutil.chown(self._folder, "nobody")
        self._port, self._reaper, self._process = self.enter_context(Ports()).reserve(), Reaper(), None
        self.callback(self._reaper.close)
        self.callback(self.stop)
        initdb = [
            self._programs / "initdb",
            "--no-sync",
            "--no-locale",
            "-A",
            "trust",
            "-U",
            "farside",
            "data",
        ]
        subprocess.run([*_AS_NOBODY, *initdb], cwd=self._folder, check=True, capture_output=True)
        self.start()
        return self

    def start(self):
        command = [
            self._programs / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-k",
            "",
            "-p",
            str(self._port),
        ]
        self._process = subprocess.Popen(
            [*_AS_NOBODY, *command], cwd=self._folder, stderr=subprocess.DEVNULL, process_group=0
        )
        self._reaper.watch([self._process.pid])

        def answers():
            assert self._process.poll() is None
            with suppress(psycopg.OperationalError), psycopg.connect(self._url("postgres")):
                return True

        wait_until(answers, "PostgreSQL to answer")

    def stop(self):
        """With no checkpoint, as in a crash."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait()
            self._reaper.watch([])

    def new_archive(self):
        """The URL of an empty schema, which is quicker to make than a database."""
        name = "test_" + secrets.token_hex(4)
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self._url('postgres')}?options=-csearch_path%3D{name}"

    def _url(self, database):
        return f"postgresql://farside@127.0.0.1:{self._port}/{database}"
