import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenpath.errors import ServerError
from eigenpath.server.jars import Jar, checked_jars, pinned
from eigenpath.server.settings import Settings

CONTENT = {f"org/part/{n}/part-{n}.jar": bytes([n]) * 1000 for n in range(12)}
JARS = [Jar(path, len(data), hashlib.sha256(data).hexdigest()) for path, data in CONTENT.items()]


@pytest.fixture
def repository(tmp_path):
    for path, data in CONTENT.items():
        file = tmp_path / "site" / "maven" / path
        file.parent.mkdir(parents=True)
        file.write_bytes(data)
    return tmp_path / "site" / "maven"


@pytest.fixture
def requests():
    return []


@pytest.fixture
def settings(repository, requests, tmp_path):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    handler = partial(Handler, directory=repository.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, args=[0.01]).start()
        url = f"http://me:hunter2@127.0.0.1:{mirror.server_port}/maven"
        yield Settings(cache=tmp_path / "cache", mirror=url, jars=None)
        mirror.shutdown()


def test_the_pinned_jars_can_share_a_folder():
    assert len({jar.name for jar in pinned()}) == len(pinned()) > 200


def test_only_what_is_missing_or_damaged_is_fetched(settings, requests, capsys):
    files = checked_jars(settings, JARS)
    requests.clear()
    files[0].unlink()
    files[1].write_bytes(b"x" * 1000)
    assert [file.read_bytes() for file in checked_jars(settings, JARS)] == list(CONTENT.values())
    assert sorted(requests) == [f"/maven/{jar.path}" for jar in JARS[:2]]
    assert capsys.readouterr().out == ""


@given(damage=st.binary(max_size=2000))
def test_a_wrong_download_is_never_kept(settings, repository, damage):
    (repository / JARS[3].path).write_bytes(damage)
    with pytest.raises(ServerError, match=r"part-3\.jar.*SHA-256"):
        checked_jars(settings, JARS[3:4])
    assert list((settings.cache / "jars").iterdir()) == []


def test_a_missing_jar_is_named_without_the_mirrors_login(settings, repository):
    (repository / JARS[3].path).unlink()
    with pytest.raises(ServerError, match=r"part-3\.jar.*404.*EIGENPATH_MIRROR") as caught:
        checked_jars(settings, JARS)
    assert "hunter2" not in f"{caught.value}{settings!r}"


def test_a_mirror_that_is_no_url(tmp_path):
    with pytest.raises(ServerError, match="EIGENPATH_MIRROR"):
        checked_jars(Settings(cache=tmp_path, mirror="my mirror", jars=None), JARS)


def test_a_folder_of_jars_is_checked_and_used_in_place(settings, repository, requests):
    offline = settings.model_copy(update={"jars": repository})
    assert checked_jars(offline, JARS) == [repository / path for path in CONTENT]
    (repository / JARS[3].path).write_bytes(b"cut")
    with pytest.raises(ServerError, match=r"1 of .* missing or damaged.*part-3\.jar"):
        checked_jars(offline, JARS)
    assert requests == []
