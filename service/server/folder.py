"""The server's own folder: its configuration, password and data."""

import hashlib
import json
import secrets
import shutil
import socket
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from eigenpath.server.endpoint import DATABASE, HOST, USER

_HASH_ROUNDS = 1024

_CONFIGURATION = {
    "server.default_listen_address": HOST,
    "server.default_advertised_address": HOST,
    "server.memory.pagecache.size": "512m",
    "dbms.security.auth_enabled": "true",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    # By default the logs reserve 256 MiB a database and keep 2 GB of history.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "32m",
    "db.tx_log.rotation.retention_policy": "keep_none",
}


class Record(NamedTuple):
    """The last server started here. The process may since have ended, and its id been reused."""

    pid: int = 0
    bolt_port: int = 0
    http_port: int = 0


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def log(self) -> Path:
        return self.root / "logs" / "console.log"

    @property
    def password_file(self) -> Path:
        return self.root / "password"

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.root.chmod(0o700)
        # Without `web`, Neo4j does not look for Browser on the class path.
        for name in ("conf", "logs", "web"):
            (self.root / name).mkdir(mode=0o700, exist_ok=True)

    def record(self) -> Record:
        try:
            return Record(*map(int, json.loads((self.root / "server.json").read_bytes())))
        except (OSError, ValueError, TypeError):
            return Record()

    def save(self, record: Record) -> None:
        _write_private(self.root / "server.json", json.dumps(record))

    def password(self) -> str:
        """The stored password, which is empty if there is none."""
        try:
            return self.password_file.read_text("ascii").strip()
        except (FileNotFoundError, ValueError):
            return ""

    def reset_login(self) -> None:
        """Give the stopped server a new password.

        Accounts live in the `system` database, which Neo4j builds afresh from `auth.ini` when it
        is absent. The password is written last, so that a reset which was cut short is repeated.
        """
        for part in ("databases", "transactions"):
            shutil.rmtree(self.data / part / "system", ignore_errors=True)
        password, salt = secrets.token_hex(16), secrets.token_bytes(32)
        # What `neo4j-admin dbms set-initial-password` writes, without starting a JVM to do it.
        digest = salt + password.encode()
        for _ in range(_HASH_ROUNDS):
            digest = hashlib.sha256(digest).digest()
        account = f"{USER}:SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}:\n"
        (self.data / "dbms").mkdir(mode=0o700, parents=True, exist_ok=True)
        _write_private(self.data / "dbms" / "auth.ini", account)
        _write_private(self.password_file, password)

    def configure(self) -> Record:
        """Write `neo4j.conf` with two free ports: the last ones if possible, for open clients."""
        last = self.record()
        bolt, http = _free_ports(last.bolt_port, last.http_port)
        configuration = _CONFIGURATION | {
            "initial.dbms.default_database": DATABASE,
            "server.bolt.listen_address": f":{bolt}",
            "server.bolt.advertised_address": f":{bolt}",
            "server.http.listen_address": f":{http}",
            "server.http.advertised_address": f":{http}",
        }
        lines = [f"{name}={value}\n" for name, value in configuration.items()]
        _write_private(self.root / "conf" / "neo4j.conf", "".join(lines))
        record = Record(0, bolt, http)
        self.save(record)
        return record


def _free_ports(*preferred: int) -> list[int]:
    with ExitStack() as held:
        ports = []
        for port in preferred:
            try:
                listener = socket.create_server((HOST, port))
            except (OSError, OverflowError):
                listener = socket.create_server((HOST, 0))
            ports.append(held.enter_context(listener).getsockname()[1])
        return ports


def _write_private(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.touch(mode=0o600)
    draft.write_text(text, "utf-8")
    draft.replace(path)
