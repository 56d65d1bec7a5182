"""One Neo4j server for each eigenpath home."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import psutil

from eigenpath.errors import InputError, ServerError, StoreError
from eigenpath.server.endpoint import DATABASE, Endpoint, Health
from eigenpath.server.folder import Folder, LastStart
from eigenpath.server.process import (
    admin_arguments,
    alive,
    end_all,
    listens,
    own_process,
    own_processes,
    server_arguments,
)
from eigenpath.server.settings import Settings

if TYPE_CHECKING:
    from eigenpath.server.runtime import Runtime

_log = logging.getLogger(__name__)
_START_SECONDS = 180
_ATTEMPTS = 3
OUT_OF_MEMORY = (
    "Neo4j ran out of memory. Ask for less, or run `eigenpath db stop` and set EIGENPATH_HEAP to "
    "a larger size, such as 8g."
)


class ManagedServer:
    """The Neo4j under `settings.home`, shared by every process that uses that home.

    Whatever changes the server happens under a file lock, and may be cut short at any moment:
    the next holder of the lock carries on, or goes back.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        # Not plain `neo4j`, which in a home of the user's choosing may be a Neo4j of their own.
        self.folder = Folder(self.settings.home / "builtin-neo4j")

    def status(self) -> Endpoint | None:
        """The server, if it is running and has finished starting. Changes nothing."""
        last = self.folder.last_start()
        with explained():
            if own_process(last.pid, server_arguments(self.folder)):
                return Endpoint(*last, self.folder.password())
        return None

    def diagnosis(self) -> str | None:
        """Why the server has failed, with the remedy, if that is for want of disk or memory."""
        if full := self.folder.full_disk():
            return full
        if self.folder.log.exists() and "java.lang.OutOfMemoryError" in self._output():
            return OUT_OF_MEMORY
        return None

    def start(self) -> Endpoint:
        """A server that has just accepted the returned login, started or repaired if need be."""
        if (endpoint := self.status()) and endpoint.health() is Health.READY:
            return endpoint
        with self._locked():
            return self._start()

    def stop(self) -> bool:
        """Stop the server, and tell whether one was running."""
        if not self.folder.root.exists():
            return self._stop()
        with self._locked():
            return self._stop()

    def kill_if_broken(self) -> None:
        """End a server whose database has failed, before anything can ask it to stop cleanly.

        After a write has failed on a full disk, a clean stop flushes the log's buffer once more.
        If there is room by then, the log gets a garbled tail, from which Neo4j cannot recover.
        """
        with self._locked():
            if self._is_broken():
                end_all(server_arguments(self.folder), abruptly=True)

    def dump(self, file: Path) -> None:
        """Write the whole database to a new file. A running server is stopped meanwhile."""
        if not self.folder.database.exists():
            raise StoreError(f"There is nothing to dump: {self.settings.home} holds no database.")
        if not file.parent.is_dir():
            raise InputError(f"There is no folder {file.parent}. Create it, or choose another.")
        with self._locked(), self._staging() as staged:
            if file.exists():
                raise InputError(f"{file} exists. Choose another name, or remove it first.")
            runtime = self._runtime
            running = self._stop()
            try:
                if runtime.dump(self.folder, staged.root):
                    self._start()  # after a crash, only a server can replay the log
                    self._stop()
                    if failure := runtime.dump(self.folder, staged.root):
                        raise ServerError(f"Neo4j could not write the dump: {failure}.")
                with explained(file.parent):
                    self.folder.hand_out(staged.root / f"{DATABASE}.dump", file)
            finally:
                if running:
                    self._start()

    def restore(self, file: Path, *, replace: bool = False) -> Endpoint:
        """Run the server on a dump's content. The old data is kept until that has worked."""
        if not file.is_file():
            raise InputError(f"There is no file {file}. Give one that `eigenpath db dump` wrote.")
        with self._locked(), self._staging() as staged:
            if not replace and self.folder.database.exists() and self._start().holds_data():
                raise StoreError(
                    "The database holds data, which a restore would erase. Add --replace to do "
                    "that, after `eigenpath db dump` if you want to keep it."
                )
            if failure := self._runtime.load(staged, file):
                raise InputError(
                    f"Nothing was changed, as Neo4j cannot load {file}: {failure}. "
                    "Give a whole file that `eigenpath db dump` wrote."
                )
            running = self._stop()
            self.folder.try_data(staged.data)
            try:
                return self._start()
            except ServerError as error:
                self._revert()
                if running:
                    self._start()
                raise ServerError(
                    f"Nothing was changed, as Neo4j did not start on the content of {file}. "
                    f"{self.folder.log.with_name('debug.log')} says why."
                ) from error

    def _start(self) -> Endpoint:
        if not (self.folder.password() and self.folder.last_start().http_port):
            self._stop()  # nobody could reach it
        for _ in range(_ATTEMPTS):
            # A server that is there already was started by another client, which may have died.
            adopted = own_processes(server_arguments(self.folder))
            endpoint, health = self._await(adopted[0] if adopted else self._launch())
            if endpoint and health is Health.READY:
                self.folder.keep_data()
                self.folder.save(LastStart(endpoint.pid, endpoint.bolt_port, endpoint.http_port))
                return endpoint
            end_all(server_arguments(self.folder), abruptly=health is Health.NO_DATABASE)
            if health is Health.WRONG_PASSWORD:
                _log.warning("Neo4j refused the stored password, so it gets a new one.")
                self.folder.password_file.unlink(missing_ok=True)
            elif not adopted and "Address already in use" not in self._output():
                break
        raise self._failure(health)

    def _launch(self) -> psutil.Process:
        if full := self.folder.full_disk():
            raise ServerError(full)
        runtime = self._runtime
        _log.info("Starting Neo4j")
        if not self.folder.database.exists() and not self.folder.previous.exists():
            self.folder.try_data(None)  # a store that was left half made cannot be opened
        return runtime.launch(self.folder)

    def _await(self, started: psutil.Process) -> tuple[Endpoint | None, Health]:
        """Wait until the started process, or a JVM that it launched, answers or has ended."""
        deadline = time.monotonic() + _START_SECONDS
        _, bolt_port, http_port = self.folder.last_start()
        while (processes := own_processes(server_arguments(self.folder))) or alive(started):
            for process in processes:
                # The password goes only to a port that the server is known to hold.
                if listens(process, http_port):
                    endpoint = Endpoint(process.pid, bolt_port, http_port, self.folder.password())
                    if (health := endpoint.health()) is not Health.SILENT:
                        return endpoint, health
            if time.monotonic() > deadline:
                raise ServerError("Neo4j does not answer. Run `eigenpath db stop`, then try again.")
            time.sleep(0.15)
        return None, Health.SILENT

    def _stop(self) -> bool:
        return end_all(server_arguments(self.folder), abruptly=self._is_broken())

    def _is_broken(self) -> bool:
        endpoint = self.status()
        return endpoint is not None and endpoint.health() is Health.NO_DATABASE

    def _revert(self) -> None:
        if self.folder.previous.exists():
            self._stop()
            self.folder.revert_data()

    def _failure(self, health: Health) -> ServerError:
        from eigenpath.server.runtime import cause

        if diagnosis := self.diagnosis():
            return ServerError(diagnosis)
        logs = self.folder.log.parent
        if health is Health.NO_DATABASE:
            return ServerError(
                f"Neo4j cannot open the database in {self.folder.data}; {logs / 'debug.log'} says "
                "why. If it is damaged, `eigenpath db restore --replace` puts a dump in its place."
            )
        reason = cause(self._output()).replace("server.memory.heap.max_size", "EIGENPATH_HEAP")
        return ServerError(f"Neo4j did not start: {reason}. Its logs are in {logs}.")

    def _output(self) -> str:
        return self.folder.log.read_text("utf-8", "replace")

    @property
    def _runtime(self) -> "Runtime":
        from eigenpath.server.runtime import Runtime

        return Runtime(self.settings)

    @contextmanager
    def _staging(self) -> Iterator[Folder]:
        self.folder.scratch.mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(dir=self.folder.scratch) as root:
            staged = Folder(Path(root))
            staged.create()
            yield staged

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        with explained(self.folder.root):
            self.folder.create()
            with FileLock(self.folder.root / "lock", mode=0o600):
                end_all(admin_arguments(self.folder), abruptly=True)  # left by a killed dump
                self.folder.remove_leftovers()
                self._revert()
                yield


@contextmanager
def explained(place: Path | None = None) -> Iterator[None]:
    """Report a full disk or a forbidden path in one line."""
    try:
        yield
    except OSError as error:
        raise ServerError(
            f"Cannot use {error.filename or place or 'the disk'}: {error.strerror or error}. "
            "Correct that, or choose another folder."
        ) from error
