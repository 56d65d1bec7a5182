"""The server's own folder: its configuration, password and data."""

import hashlib
import json
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from eigenpath.server.configuration import configuration, free_ports
from eigenpath.server.endpoint import DATABASE, USER

_HASH_ROUNDS = 1024
_LEAST_ROOM = 5_000_000  # bytes


class LastStart(NamedTuple):
    """The last server started here, whose `pid` is 0 until it is ready for clients.

    The process may since have ended, and its id been reused.
    """

    pid: int = 0
    bolt_port: int = 0
    http_port: int = 0


@dataclass(frozen=True)
class Folder:
    """Whoever calls a method that writes must hold the lock."""

    root: Path

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def database(self) -> Path:
        return self.data / "databases" / DATABASE

    @property
    def previous(self) -> Path:
        """The data to go back to, kept until a server has run on what took its place."""
        return self.root / "previous"

    @property
    def scratch(self) -> Path:
        return self.root / "scratch"

    @property
    def site(self) -> Path:
        return self.root / "site"

    @property
    def log(self) -> Path:
        return self.root / "logs" / "console.log"

    @property
    def password_file(self) -> Path:
        return self.root / "password"

    @property
    def _draft_note(self) -> Path:
        return self.root / "draft.json"

    def full_disk(self) -> str | None:
        """A message that names this folder's disk, if it has too little room for Neo4j."""
        if not self.root.exists() or (free := shutil.disk_usage(self.root).free) >= _LEAST_ROOM:
            return None
        return (
            f"The disk that holds {self.root} is full, with {free / 1e6:.0f} MB left. Free some "
            "space there, and the next command restarts Neo4j with all that was stored before."
        )

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.root.chmod(0o700)
        # Without `web`, Neo4j does not look for Browser on the class path.
        for name in ("conf", "data", "logs", "web"):
            (self.root / name).mkdir(mode=0o700, exist_ok=True)

    def last_start(self) -> LastStart:
        try:
            return LastStart(*map(int, json.loads((self.root / "server.json").read_bytes())))
        except (OSError, ValueError, TypeError):
            return LastStart()

    def save(self, start: LastStart) -> None:
        _write_private(self.root / "server.json", json.dumps(start))

    def password(self) -> str:
        """The stored password, which is empty if there is none."""
        try:
            return self.password_file.read_text("ascii").strip()
        except (FileNotFoundError, ValueError):
            return ""

    def configure(self) -> None:
        """Prepare for a start, on the last ports if they are free, so that open clients go on."""
        if not self.password():
            # Accounts live in the `system` database, which Neo4j builds afresh if it is absent.
            # The password is written last, so that a reset which was cut short is repeated.
            for part in ("databases", "transactions"):
                shutil.rmtree(self.data / part / "system", ignore_errors=True)
            _write_private(self.password_file, secrets.token_hex(16))
        (self.data / "dbms").mkdir(mode=0o700, exist_ok=True)
        _write_private(self.data / "dbms" / "auth.ini", _first_account(self.password()))
        ports = free_ports(*self.last_start()[1:])
        _write_private(self.root / "conf" / "neo4j.conf", configuration(*ports))
        self.save(LastStart(0, *ports))

    def hand_out(self, source: Path, file: Path) -> None:
        """Move a file out of this folder, perhaps to another disk. It is named once it is whole."""
        draft = file.absolute().with_name(f".{file.name}.part")
        _write_private(self._draft_note, json.dumps(str(draft)))
        try:
            draft.touch(mode=0o600)
            shutil.move(source, draft)
            draft.rename(file)
        finally:
            self.remove_leftovers()

    def remove_leftovers(self) -> None:
        """Remove what a dump or a restore left when it was killed."""
        shutil.rmtree(self.scratch, ignore_errors=True)
        with suppress(OSError):
            Path(json.loads(self._draft_note.read_bytes())).unlink(missing_ok=True)
            self._draft_note.unlink()

    def try_data(self, data: Path | None) -> None:
        """Put other data, or none, in place until `keep_data` or `revert_data` decides."""
        self.data.rename(self.previous)
        if data:
            data.rename(self.data)
        self.create()

    def keep_data(self) -> None:
        self._discard(self.previous)

    def revert_data(self) -> None:
        self._discard(self.data)
        self.previous.rename(self.data)

    def _discard(self, path: Path) -> None:
        """Remove a folder so that it is never seen half removed."""
        trash = self.root / "trash"
        shutil.rmtree(trash, ignore_errors=True)
        if path.exists():
            shutil.rmtree(path.rename(trash), ignore_errors=True)


def _first_account(password: str) -> str:
    """What `neo4j-admin dbms set-initial-password` writes, without starting a JVM to do it."""
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"{USER}:SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}:\n"


def _write_private(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.touch(mode=0o600)
    draft.write_text(text, "utf-8")
    draft.replace(path)
