"""Files are fetched from their makers or from a mirror, checked, and kept."""

import hashlib
import shutil
import ssl
from pathlib import Path

import httpx
import socksio
import truststore
from filelock import FileLock

from eigenpath.loader.errors import SourceError

MAX_FILE_BYTES = 256 << 20
ATTEMPTS = 3
# httpx passes on the errors of its SOCKS library as they are.
CONNECTION_ERRORS = (httpx.RequestError, socksio.ProtocolError)


def http_client(*, timeout: float = 30, base_url: str = "") -> httpx.Client:
    """A client that follows redirects, and uses the system's certificates and proxy settings."""
    try:
        return httpx.Client(
            base_url=base_url,
            timeout=timeout,
            follow_redirects=True,
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )
    except (ValueError, httpx.InvalidURL):  # The address is not shown, as it may hold a password.
        raise SourceError(
            "The server's or the proxy's address is not a valid URL. A proxy in HTTPS_PROXY or "
            "ALL_PROXY must begin with http://, https://, socks5:// or socks5h://."
        ) from None


def fetch(url: str, target: Path, sha256: str | None = None, *, mirror: str | None = None) -> Path:
    """Bring `url` to `target`, unless it is there already and has the right SHA-256.

    A file with a known hash resumes where an earlier attempt stopped. `mirror` is a URL or a
    folder to ask in place of `url`. It holds the file under the last two parts of `target`.
    """
    if mirror:
        url = f"{mirror.rstrip('/')}/{target.parent.name}/{target.name}"
    unfinished = target.with_name(f".{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(".lock")):
            if is_intact(target, sha256):
                return target
            if url.startswith(("http://", "https://")):
                _download(url, unfinished, target.name, sha256)
            elif (local := Path(url.removeprefix("file://")).expanduser()).is_file():
                shutil.copyfile(local, unfinished)
            else:
                raise SourceError(f"The mirror has no {local}. Check EIGENPATH_DATA_MIRROR.")
            if not is_intact(unfinished, sha256):
                unfinished.unlink()
                raise SourceError(
                    f"{target.name} is not the pinned file: its SHA-256 differs. It was discarded. "
                    "Check the mirror or proxy, and run the same command again."
                )
            return unfinished.replace(target)
    except OSError as error:
        raise SourceError(f"{target.name} cannot be saved in {target.parent} ({error}).") from None


def is_intact(file: Path, sha256: str | None) -> bool:
    """Whether the file exists and, if a hash is given, has it."""
    return file.is_file() and sha256 in (None, hashlib.sha256(file.read_bytes()).hexdigest())


def _download(url: str, file: Path, name: str, sha256: str | None) -> None:
    with http_client() as client:
        for _ in range(ATTEMPTS):
            # Without a hash, nothing would show that the parts are of one version.
            start = file.stat().st_size if sha256 and file.exists() else 0
            try:
                _receive(client, url, file, start)
                if not start or is_intact(file, sha256):
                    return
                file.unlink()
                fault = "what was kept of it was damaged"
            except httpx.HTTPStatusError as error:
                fault = f"status {error.response.status_code}"
                if error.response.is_client_error:
                    break
            except (*CONNECTION_ERRORS, httpx.InvalidURL) as error:
                fault = str(error).rstrip(".") or type(error).__name__
    raise SourceError(
        f"{name} could not be downloaded ({fault}). Run the same command again to resume, or set "
        "EIGENPATH_DATA_MIRROR to a mirror or a local folder."
    )


def _receive(client: httpx.Client, url: str, file: Path, start: int) -> None:
    # A range counts the bytes as sent, so they must not be compressed on the way.
    headers = {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    with client.stream("GET", url, headers=headers) as reply:
        if start and reply.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            return
        reply.raise_for_status()
        resumed = reply.status_code == httpx.codes.PARTIAL_CONTENT
        with file.open("ab" if resumed else "wb") as stream:
            for chunk in reply.iter_bytes():
                stream.write(chunk)
                if stream.tell() > MAX_FILE_BYTES:
                    raise SourceError(
                        f"A download of over {MAX_FILE_BYTES >> 20} MiB was stopped. "
                        "Check the mirror or proxy."
                    )
