"""The server's process: recognising it and ending it."""

import time
from contextlib import suppress

import psutil

from eigenpath.server.folder import Folder

_STOP_SECONDS = 120


def server_arguments(folder: Folder) -> list[str]:
    return [
        "org.neo4j.server.CommunityEntryPoint",
        f"--home-dir={folder.root}",
        f"--config-dir={folder.root / 'conf'}",
        "--console-mode",
    ]


def server_process(folder: Folder, pid: int) -> psutil.Process | None:
    """The process `pid`, only if its command line and owner show it to be this folder's server."""
    arguments = server_arguments(folder)
    with suppress(psutil.Error, ValueError, OverflowError):
        process = psutil.Process(pid)
        if (
            process.cmdline()[-len(arguments) :] == arguments
            and process.username() == psutil.Process().username()
        ):
            return process
    return None


def find_server(folder: Folder) -> psutil.Process | None:
    """This folder's server, even if whoever started it left no record."""
    return next(filter(None, (server_process(folder, pid) for pid in psutil.pids())), None)


def alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def listens(process: psutil.Process, port: int) -> bool:
    with suppress(psutil.Error):
        sockets = process.net_connections("tcp")
        return any(s.status == psutil.CONN_LISTEN and s.laddr.port == port for s in sockets)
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
