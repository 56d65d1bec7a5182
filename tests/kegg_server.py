"""A loopback stand-in for KEGG's REST service, which replays a folder and can be made to fail."""

import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class KeggServer(ThreadingHTTPServer):
    """`with KeggServer(folder, "sce") as kegg:` serves the folder's maps and lists at `kegg.url`.

    `replies` holds the body for each path. `faults[path]` lists what happens to the next calls of
    it: a status, a body to send in its place, "cut", "cut silently", "stall", "hang up" or
    "redirect to PATH". `calls`, `times` and the ranges' `starts` record what arrived. With
    `hangs_up`, no connection is even read.
    """

    def __init__(self, folder, organism, *, old_prefixes=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults, self.calls, self.times = defaultdict(list), [], []
        self.starts, self.hangs_up = [], False
        self.closing = threading.Event()

        maps = sorted([*folder.glob("*.kgml"), *folder.glob("*.xml")])
        self.replies = {f"/get/{path.stem}/kgml": path.read_bytes() for path in maps}
        for path in folder.glob("*.tsv"):
            call = path.stem.replace("conv_chebi_compound", "conv_compound_chebi")
            self.replies["/" + call.replace("_", "/")] = path.read_bytes()
        prefix = "path:" if old_prefixes else ""
        listed = "".join(f"{prefix}{path.stem}\tA map - An organism\n" for path in maps)
        self.replies[f"/list/pathway/{organism}"] = listed.encode()
        if old_prefixes:
            lines = self.replies["/list/compound"].splitlines(keepends=True)
            self.replies["/list/compound"] = b"".join(b"cpd:" + line for line in lines)

    def verify_request(self, *_):
        return not self.hangs_up

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        kegg = self.server
        kegg.calls.append(self.path)
        kegg.times.append(time.monotonic())
        fault = kegg.faults[self.path].pop(0) if kegg.faults[self.path] else None
        if fault == "stall":
            kegg.closing.wait()
        if fault in ("stall", "hang up"):
            return

        status, body = 200, kegg.replies.get(self.path)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        kegg.starts.append(start)
        moved = isinstance(fault, str) and fault.startswith("redirect to ")
        if moved:
            status, body = 301, b""
        elif isinstance(fault, int):
            status, body = fault, b""
        elif isinstance(fault, bytes):
            body = fault
        elif body is None:
            status, body = 404 if self.path.startswith("/get/") else 400, b""
        elif start:
            status, body = 206, body[start:]
        self.send_response(status)
        if moved:
            self.send_header("Location", fault.removeprefix("redirect to "))
        if fault != "cut silently":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:-5] if fault in ("cut", "cut silently") else body)

    def log_message(self, *_):
        pass
