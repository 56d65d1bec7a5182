"""The text of `neo4j.conf`."""

import json
import socket
from contextlib import ExitStack

from eigenpath.queries import library_defaults
from eigenpath.server.endpoint import HOST

STYLE_FILE = "eigenpath.grass"
GUIDE_FILE = "eigenpath-guide.html"

_FIXED = {
    "server.default_listen_address": HOST,
    "server.default_advertised_address": HOST,
    "server.memory.pagecache.size": "512m",
    "dbms.security.auth_enabled": "true",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
    "browser.remote_content_hostname_whitelist": HOST,
    # By default the logs reserve 256 MiB a database and keep 2 GB of history.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "32m",
    "db.tx_log.rotation.retention_policy": "keep_none",
    # By default every stop idles for ten seconds, and every start logs a survey of the machine.
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    "internal.dbms.dump_diagnostics": "false",
}


def configuration(bolt_port: int, http_port: int) -> str:
    site = f"http://{HOST}:{http_port}/browser"
    defaults = ", ".join(f"{name}: {json.dumps(each)}" for name, each in library_defaults().items())
    values = _FIXED | {
        "server.bolt.listen_address": f":{bolt_port}",
        "server.bolt.advertised_address": f":{bolt_port}",
        "server.http.listen_address": f":{http_port}",
        "server.http.advertised_address": f":{http_port}",
        # With autoComplete, Browser buries a view under every other edge among its nodes.
        # The defaults let a query's file be pasted. A guide in the sidebar outlasts old results.
        "browser.post_connect_cmd": (
            f"config autoComplete: false; style {site}/{STYLE_FILE}; "
            f"param {{{defaults}}}; guide {site}/{GUIDE_FILE}"
        ),
        # Whatever the settings above say, Browser loads analytics unless it is forbidden to.
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self'; img-src 'self' data:; font-src 'self' data:; "
            "style-src 'self' 'unsafe-inline'; base-uri 'none'; object-src 'none'; "
            f"frame-ancestors 'none'; connect-src 'self' ws://{HOST}:{bolt_port}"
        ),
    }
    return "".join(f"{name}={value}\n" for name, value in values.items())


def free_ports(*preferred: int) -> list[int]:
    """Each preferred port if it is free, and another in its place if it is taken or 0."""
    with ExitStack() as held:
        ports = []
        for port in preferred:
            try:
                listener = socket.create_server((HOST, port))
            except (OSError, OverflowError):
                listener = socket.create_server((HOST, 0))
            ports.append(held.enter_context(listener).getsockname()[1])
        return ports
