"""One Neo4j server for each eigenpath home."""

import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import psutil

from eigenpath.errors import ServerError
from eigenpath.server.endpoint import Endpoint, Health
from eigenpath.server.folder import Folder
from eigenpath.server.process import Runtime, alive, end, find_server, server_process
from eigenpath.settings import Settings

_log = logging.getLogger(__name__)
_START_SECONDS = 300
_ATTEMPTS = 3


class ManagedServer:
    """The Neo4j under `settings.home`, shared by every process that uses that home."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.folder = Folder(self.settings.home / "neo4j")

    def status(self) -> Endpoint | None:
        """The running server, if there is one. Starts nothing and changes nothing."""
        server = server_process(self.folder, self.folder.record().pid) or find_server(self.folder)
        return self._endpoint(server.pid) if server else None

    def start(self) -> Endpoint:
        """A server that has just accepted the returned login, started or repaired if need be."""
        with self._explained():
            server = server_process(self.folder, self.folder.record().pid)
            if server and (endpoint := self._endpoint(server.pid)).health() is Health.READY:
                return endpoint
        with self._locked():
            return self._start()

    def stop(self) -> bool:
        """Stop the server, and tell whether one was running."""
        if not self.folder.root.exists():
            return self._stop()
        with self._locked():
            return self._stop()

    def _start(self) -> Endpoint:
        for _ in range(_ATTEMPTS):
            if not self.folder.password():
                self._stop()
                self.folder.reset_login()
            # A server that is there already was started by another client, which may have died.
            adopted = find_server(self.folder)
            server = adopted or self._launch()
            health = self._await(server)
            if health is Health.READY:
                self.folder.save(self.folder.record()._replace(pid=server.pid))
                return self._endpoint(server.pid)
            self._stop()
            if health is Health.WRONG_PASSWORD:
                _log.warning("Neo4j refused the stored password; setting a new one.")
                self.folder.password_file.unlink(missing_ok=True)
            elif not adopted and "Address already in use" not in self._output():
                break
        causes = re.findall(r"(?:Caused by: |ERROR |Error:? )(.+)", self._output())
        cause = causes[-1].strip().rstrip(".") if causes else "it gave no reason"
        raise ServerError(
            f"Neo4j did not start: {cause}. Its logs are in {self.folder.log.parent}."
        )

    def _launch(self) -> psutil.Process:
        runtime = self._runtime
        _log.info("Starting Neo4j")
        self.folder.configure()
        return runtime.launch(self.folder)

    def _await(self, server: psutil.Process) -> Health:
        deadline = time.monotonic() + _START_SECONDS
        while alive(server):
            # The password is sent only to a port that the server is known to hold.
            if self._listens(server):
                health = self._endpoint(server.pid).health()
                if health is not Health.SILENT:
                    return health
            if time.monotonic() > deadline:
                raise ServerError("Neo4j does not answer. Run `eigenpath db stop` and try again.")
            time.sleep(0.05)
        return Health.SILENT

    def _listens(self, server: psutil.Process) -> bool:
        return " Started." in self._output()

    def _stop(self) -> bool:
        server = find_server(self.folder)
        if server:
            end(server)
        return server is not None

    def _endpoint(self, pid: int) -> Endpoint:
        record = self.folder.record()
        return Endpoint(pid, record.bolt_port, record.http_port, self.folder.password())

    def _output(self) -> str:
        return self.folder.log.read_text("utf-8", "replace")

    @cached_property
    def _runtime(self) -> Runtime:
        return Runtime.prepare(self.settings)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        with self._explained():
            self.folder.create()
            with FileLock(self.folder.root / "lock", mode=0o600):
                yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ServerError(
                f"Cannot use {error.filename or self.folder.root}: {error.strerror}. Correct that, "
                "or choose other folders with EIGENPATH_HOME and EIGENPATH_CACHE."
            ) from error
