"""The server's process: launching it, recognising it and ending it."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil

from eigenpath.server.folder import Folder
from eigenpath.settings import Settings

_SERVER = "org.neo4j.server.CommunityEntryPoint"
_STOP_SECONDS = 120
_JVM_OPTIONS = (
    "-Xms128m",
    "-XX:+ExitOnOutOfMemoryError",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
)


@dataclass(frozen=True)
class Runtime:
    """A supported Java and the checked jars."""

    java: Path
    jars: list[Path]
    heap: str

    @classmethod
    def prepare(cls, settings: Settings) -> Self:
        from eigenpath.server.jars import checked_jars, pinned
        from eigenpath.server.java import find_java

        return cls(find_java(settings.java), checked_jars(settings, pinned()), settings.heap)

    def launch(self, folder: Folder) -> psutil.Process:
        """Start a server that outlives this process and its terminal."""
        with folder.log.open("wb") as log:
            child = subprocess.Popen(
                [self.java, f"-Xmx{self.heap}", *_JVM_OPTIONS, *_server_arguments(folder)],
                env=self._environment(folder),
                cwd=folder.root,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                umask=-1 if sys.platform == "win32" else 0o077,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        return psutil.Process(child.pid)

    def _environment(self, folder: Folder) -> dict[str, str]:
        foreign = ("NEO4J_", "EIGENPATH_")
        return {
            name: value for name, value in os.environ.items() if not name.startswith(foreign)
        } | {
            "CLASSPATH": os.pathsep.join(map(str, self.jars)),
            "NEO4J_HOME": str(folder.root),
            "NEO4J_CONF": str(folder.root / "conf"),
        }


def _server_arguments(folder: Folder) -> list[str]:
    root = folder.root
    return [_SERVER, f"--home-dir={root}", f"--config-dir={root / 'conf'}", "--console-mode"]


def server_process(folder: Folder, pid: int) -> psutil.Process | None:
    """The process `pid`, only if its command line shows it to be this folder's server."""
    arguments = _server_arguments(folder)
    with suppress(psutil.Error, ValueError, OverflowError):
        process = psutil.Process(pid)
        if process.cmdline()[-len(arguments) :] == arguments:
            return process
    return None


def find_server(folder: Folder) -> psutil.Process | None:
    """This folder's server, even if whoever started it left no record."""
    return next(filter(None, (server_process(folder, pid) for pid in psutil.pids())), None)


def alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def end(process: psutil.Process) -> None:
    """Ask for a clean stop, then insist. psutil refuses to signal an id that was reused."""
    deadline = time.monotonic() + _STOP_SECONDS
    with suppress(psutil.NoSuchProcess):
        process.terminate()
        process.resume()  # a suspended process would not see the request
        while alive(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.02)
