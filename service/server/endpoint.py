"""Where a running server listens, and whether it answers there."""

import json
from base64 import b64encode
from contextlib import closing
from dataclasses import dataclass, field
from enum import Enum, auto
from http.client import HTTPConnection, HTTPException

HOST = "127.0.0.1"
USER = "neo4j"
DATABASE = "neo4j"


class Health(Enum):
    READY = auto()
    SILENT = auto()
    WRONG_PASSWORD = auto()
    NO_DATABASE = auto()


@dataclass(frozen=True)
class Endpoint:
    """The addresses and login of a running server."""

    pid: int
    bolt_port: int
    http_port: int
    password: str = field(repr=False)
    user: str = USER

    @property
    def uri(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def http_url(self) -> str:
        return f"http://{HOST}:{self.http_port}"

    def health(self) -> Health:
        """Log in and commit an empty transaction, over HTTP so that no driver is imported."""
        login = b64encode(f"{self.user}:{self.password}".encode()).decode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
        try:
            with closing(HTTPConnection(HOST, self.http_port, timeout=30)) as connection:
                connection.request(
                    "POST", f"/db/{DATABASE}/tx/commit", '{"statements":[]}', headers
                )
                reply = connection.getresponse()
                if reply.status in (401, 403):
                    return Health.WRONG_PASSWORD
                if reply.status == 429:  # someone's failed logins lock the user for five seconds
                    return Health.SILENT
                return Health.NO_DATABASE if json.load(reply)["errors"] else Health.READY
        except (OSError, HTTPException, ValueError, KeyError):
            return Health.SILENT
