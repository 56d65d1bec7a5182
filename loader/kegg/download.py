"""An organism's maps and name lists are fetched from KEGG's REST service into a folder."""

import difflib
import hashlib
import json
import logging
import re
import time
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import httpx
from filelock import FileLock

from eigenpath.loader.errors import SourceError
from eigenpath.loader.fetch import CONNECTION_ERRORS, http_client
from eigenpath.loader.kegg.kgml import parse_kgml, strip_prefix

KEGG_REST = "https://rest.kegg.jp"
TERMS = (
    "KEGG's REST service is for academic use by academic users. Any other use needs a licence "
    "from KEGG, and what you download may not be redistributed: "
    "https://www.kegg.jp/kegg/legal.html"
)
MANIFEST = "manifest.json"
CALLS_A_SECOND = 3
ATTEMPTS = 4
MAX_REPLY_BYTES = 256 << 20
ASK_AGAIN_AFTER = timedelta(days=1)
"""How long KEGG's answer that it lacks a list is believed."""
_RESUME = "What was fetched is kept: run the same command later to resume."

log = logging.getLogger("eigenpath")
_Check = Callable[[bytes], None]


def download(
    organism: str,
    cache: Path,
    *,
    url: str = KEGG_REST,
    progress: Callable[[int, int], None] | None = None,
    timeout: float = 30,
    second: float = 1,
) -> Path:
    """Fetch what `cache` lacks of an organism, and return a folder that `read_kgml` reads.

    `progress` is told the number of replies done and their total. `timeout` is the longest
    silence to wait through. `second` scales the throttle and the pauses before retries: shorten
    it only for a server of your own.
    """
    code = organism.strip().lower()
    if not re.fullmatch(r"[a-z0-9]{2,20}", code):
        raise SourceError(f"{organism!r} is not a KEGG organism code, such as hsa, mmu or sce.")
    # An unfinished download has another name, so that it cannot be taken for the whole organism.
    complete, unfinished = cache / code, cache / f"{code}.partial"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        # One download at a time, or two commands together would exceed the rate.
        with FileLock(cache / ".lock"):
            if complete.exists():
                if not (complete / MANIFEST).exists():
                    raise SourceError(f"{complete} is not a download of eigenpath's. Move it away.")
                if not _Folder(complete).is_intact():
                    complete.rename(unfinished)
            with http_client(base_url=url, timeout=timeout) as client:
                kegg = _Service(client, timeout, second)
                if complete.exists():
                    try:
                        _fetch_optional_lists(_Folder(complete), kegg, code)
                    except SourceError as error:  # What is saved was enough for the last load.
                        log.warning(str(error))
                else:
                    log.warning(TERMS)
                    _fetch_maps(_Folder(unfinished), kegg, code, progress)
                    _fetch_optional_lists(_Folder(unfinished), kegg, code)
                    unfinished.rename(complete)
            return complete
    except OSError as error:
        raise SourceError(f"The download cannot be saved in {cache} ({error}).") from None


def _fetch_maps(
    folder: "_Folder", kegg: "_Service", code: str, progress: Callable[[int, int], None] | None
) -> None:
    def fetch(call: str, check: _Check = _check_table, *, needed: bool = False) -> bytes:
        name = f"{call.split('/')[1]}.kgml" if "get/" in call else _file_of(call)
        content = folder.read(name)
        if content is None:
            content = kegg.get(call, check)
            if needed and not content:
                raise SourceError(
                    f"KEGG has nothing at /{call}. {_RESUME}"
                    if folder.manifest
                    else f"KEGG has no organism with the code {code!r}. {_suggest(kegg, code)}"
                )
            folder.save(name, call, content)
        return content

    listed = fetch(f"list/pathway/{code}", partial(_check_pathway_list, code), needed=True)
    maps = _map_ids(listed)
    steps = [
        partial(fetch, "list/compound", needed=True),
        *(partial(fetch, f"get/{id}/kgml", partial(_check_map, id)) for id in maps),
    ]
    for done, step in enumerate(steps, start=1):
        step()
        if progress:
            progress(done, len(steps))

    without_kgml = [id for id in maps if not folder.manifest[f"{id}.kgml"]["sha256"]]
    if len(without_kgml) == len(maps):
        folder.forget([f"{id}.kgml" for id in maps])
        raise SourceError(f"KEGG gave no KGML for any map of {code}. {_RESUME}")
    if without_kgml:
        log.warning(
            f"KEGG has no KGML for these maps, so they are left out: {', '.join(without_kgml)}."
        )


def _fetch_optional_lists(folder: "_Folder", kegg: "_Service", code: str) -> None:
    """KEGG lacks some of these for some organisms. Every load names what is missing."""
    contents = {
        f"list/{code}": "full gene names",
        "list/glycan": "glycan names",
        "list/reaction": "reaction names",
        f"conv/{code}/ncbi-geneid": "NCBI gene ids",
        f"conv/{code}/uniprot": "UniProt ids",
        "conv/compound/chebi": "ChEBI ids",
    }
    for call in contents:
        if folder.is_due(_file_of(call)):
            try:
                folder.save(_file_of(call), call, kegg.get(call, _check_table))
            except _NoReplyError as error:
                log.warning(str(error))
                if isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout):
                    break
    if missing := [call for call in contents if not folder.read(_file_of(call))]:
        listed = ", ".join(f"{contents[call]} (/{call})" for call in missing)
        log.warning(f"KEGG gave no {listed}. The load goes on, and a later one asks again.")


def _file_of(call: str) -> str:
    return f"{call.replace('/', '_')}.tsv"


class _Folder:
    """Raw replies, and a manifest of their dates and hashes. An absent reply has no hash."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest: dict[str, dict[str, str | None]] = {}
        if (path / MANIFEST).exists():
            try:
                self.manifest = json.loads((path / MANIFEST).read_bytes())
            except ValueError:
                raise SourceError(
                    f"{path / MANIFEST} is damaged. Delete its folder to download afresh."
                ) from None

    def is_intact(self) -> bool:
        return all(self.read(name) is not None for name in self.manifest)

    def is_due(self, name: str) -> bool:
        """Whether KEGG has not answered yet, or said some time ago that it has no such thing."""
        if name not in self.manifest:
            return True
        entry = self.manifest[name]
        age = datetime.now(UTC) - datetime.fromisoformat(str(entry["fetched"]))
        return not entry["sha256"] and age > ASK_AGAIN_AFTER

    def read(self, name: str) -> bytes | None:
        """The saved reply, empty if KEGG had none, or None if it must be fetched."""
        if name not in self.manifest:
            return None
        content = (self.path / name).read_bytes() if (self.path / name).exists() else b""
        return content if _hash(content) == self.manifest[name]["sha256"] else None

    def save(self, name: str, call: str, content: bytes) -> None:
        self.path.mkdir(exist_ok=True)
        if content:
            self._write(name, content)
        else:
            (self.path / name).unlink(missing_ok=True)
        fetched = datetime.now(UTC).isoformat(timespec="seconds")
        self.manifest[name] = {"call": f"/{call}", "fetched": fetched, "sha256": _hash(content)}
        self._write_manifest()

    def forget(self, names: list[str]) -> None:
        self.manifest = {name: entry for name, entry in self.manifest.items() if name not in names}
        self._write_manifest()

    def _write_manifest(self) -> None:
        self._write(MANIFEST, json.dumps(self.manifest, indent=1).encode())

    def _write(self, name: str, content: bytes) -> None:
        scratch = self.path / ".writing"
        scratch.write_bytes(content)
        scratch.replace(self.path / name)


class _PassingFaultError(Exception):
    """A reply that may be sound the next time."""


class _NoReplyError(SourceError):
    """No attempt gave a sound reply."""


class _Service:
    def __init__(self, client: httpx.Client, timeout: float, second: float) -> None:
        self._client, self._timeout, self._second = client, timeout, second
        # Counting from the end of a call keeps the rate at the server whatever the latency.
        # The first call waits too, in case another download has only just ended.
        self._ended = deque([time.monotonic()] * CALLS_A_SECOND, maxlen=CALLS_A_SECOND)
        # The hooks see each step of a redirect, and each is a call that KEGG counts.
        client.event_hooks = {"request": [self._wait_for_turn], "response": [self._note_call]}

    def get(self, call: str, check: _Check, attempts: int = ATTEMPTS) -> bytes:
        """A checked reply, which is empty if KEGG has no such thing."""
        for attempt in range(attempts):
            time.sleep(self._second * (2**attempt - 1))
            try:
                content = self._call(call)
                if content:
                    check(content)
                return content
            except (*CONNECTION_ERRORS, _PassingFaultError) as error:
                self._note_call()
                fault = error
        raise _NoReplyError(
            f"{self._client.base_url.host} gave no sound reply to /{call} in {attempts} attempts "
            f"({str(fault).rstrip('.') or type(fault).__name__}). Check the connection. {_RESUME}"
        ) from fault

    def _wait_for_turn(self, _: httpx.Request) -> None:
        time.sleep(max(0, self._ended[0] + self._second - time.monotonic()))

    def _note_call(self, _: httpx.Response | None = None) -> None:
        self._ended.append(time.monotonic())

    def _call(self, call: str) -> bytes:
        deadline = time.monotonic() + 20 * self._timeout
        with self._client.stream("GET", call) as reply:
            status = reply.status_code
            if status == 403:
                raise SourceError(
                    "KEGG has blocked this address (403), as it does after too many calls from one "
                    f"network. A block lasts a long while, so wait some hours. {_RESUME}"
                )
            if status in (400, 404):
                return b""
            if status in (408, 429) or status >= 500:
                raise _PassingFaultError(f"status {status}")
            if status != 200:
                raise SourceError(f"/{call} gave status {status}. Check KEGG's address and proxy.")
            content = bytearray()
            for chunk in reply.iter_bytes():
                content += chunk
                if len(content) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                    raise SourceError(f"The reply to /{call} does not end. {_RESUME}")
        # With no stated length, only its last line shows whether a reply was cut off.
        framed = "content-length" in reply.headers or "transfer-encoding" in reply.headers
        if content and not framed and not content.endswith((b"\n", b"</pathway>")):
            raise _PassingFaultError("the reply was cut off")
        return bytes(content) if content.strip() else b""


def _check_table(content: bytes) -> None:
    if any(b"\t" not in line for line in content.splitlines() if line.strip()):
        raise _PassingFaultError("the reply is not a table")


def _check_pathway_list(code: str, content: bytes) -> None:
    _check_table(content)
    # These ids become file names.
    if not all(re.fullmatch(rf"{code}\d{{5}}", id) for id in _map_ids(content)):
        raise _PassingFaultError(f"the reply is not a list of the maps of {code}")


def _check_map(id: str, content: bytes) -> None:
    try:
        received = parse_kgml(content, id).pathway.id
    except SourceError:
        raise _PassingFaultError("the reply is not whole KGML") from None
    if received != id:
        raise _PassingFaultError(f"the reply is map {received}")


def _map_ids(listed: bytes) -> list[str]:
    lines = listed.decode(errors="replace").splitlines()
    return sorted({strip_prefix(line.partition("\t")[0]) for line in lines if line.strip()})


def _suggest(kegg: _Service, text: str) -> str:
    try:
        genomes = kegg.get("list/genome", _check_table, attempts=1).decode(errors="replace")
    except SourceError:
        genomes = ""
    lines = {code: line for line, code in re.findall(r"(?m)^(\S+\t([a-z]{3,4})[,;].*)", genomes)}
    named = [code for code, line in lines.items() if re.search(rf"\b{text}\b", line.lower())]
    close = (named or difflib.get_close_matches(text, lines, cutoff=0.65))[:5]
    options = "; ".join(f"{code}, {lines[code].partition('; ')[2]}" for code in close)
    return f"Did you mean: {options}?" if close else "Codes look like hsa, mmu or sce."


def _hash(content: bytes) -> str | None:
    return hashlib.sha256(content).hexdigest() if content else None
