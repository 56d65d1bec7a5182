"""The server's processes: recognising them and ending them.

A `java` program may be a launcher that starts the real JVM as its child, with the same arguments.
So a server can be more than one process.
"""

import time
from contextlib import suppress

import psutil

from eigenpath.server.folder import Folder

_STOP_SECONDS = 120
# On macOS, asking about another process can raise OSError or SystemError.
_CANNOT_INSPECT = (psutil.Error, OSError, SystemError)


def server_arguments(folder: Folder) -> list[str]:
    return [
        "org.neo4j.server.CommunityEntryPoint",
        f"--home-dir={folder.root}",
        f"--config-dir={folder.root / 'conf'}",
        "--console-mode",
    ]


def admin_arguments(folder: Folder) -> list[str]:
    """The property has no meaning to Neo4j. It shows whose folder the tool works on."""
    return [f"-Deigenpath.folder={folder.root}", "org.neo4j.cli.AdminTool"]


def own_process(pid: int, arguments: list[str]) -> psutil.Process | None:
    """The process `pid`, only if it is this user's and its command line has all the arguments."""
    with suppress(*_CANNOT_INSPECT, ValueError, OverflowError):
        process = psutil.Process(pid)
        if (
            set(arguments) <= set(process.cmdline())
            and process.username() == psutil.Process().username()
        ):
            return process
    return None


def own_processes(arguments: list[str]) -> list[psutil.Process]:
    """Every such process, even if whoever started it left no record."""
    return [process for pid in psutil.pids() if (process := own_process(pid, arguments))]


def alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def listens(process: psutil.Process, port: int) -> bool:
    with suppress(*_CANNOT_INSPECT):
        sockets = process.net_connections("tcp")
        return any(s.status == psutil.CONN_LISTEN and s.laddr.port == port for s in sockets)
    return False


def end_all(arguments: list[str], *, abruptly: bool = False) -> bool:
    """End the processes with these arguments, and tell whether there were any."""
    found = False
    while processes := own_processes(arguments):
        # The youngest first: a launcher that is ended may take its JVM down with it.
        with suppress(psutil.NoSuchProcess):
            _end(max(processes, key=lambda process: (process.create_time(), process.pid)), abruptly)
        found = True
    return found


def _end(process: psutil.Process, abruptly: bool) -> None:
    """Ask for a clean stop, then insist. psutil refuses to signal an id that was reused."""
    deadline = time.monotonic() + _STOP_SECONDS
    if not abruptly:
        process.terminate()
        process.resume()  # a suspended process would not see the request
    while alive(process):
        if abruptly or time.monotonic() > deadline:
            process.kill()
        time.sleep(0.02)
