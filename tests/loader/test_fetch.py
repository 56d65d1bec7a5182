import hashlib
import logging

import pytest
from kegg_server import KeggServer
from sbml import UPTAKE, sbml
from toys import kgml

from eigenpath.client.sources import obtain_network
from eigenpath.errors import SourceError
from eigenpath.loader import fetch as fetching
from eigenpath.loader.fetch import ATTEMPTS, fetch
from eigenpath.loader.releases import RELEASES
from eigenpath.server.settings import Settings

CONTENT = bytes(range(256)) * 40
SHA256 = hashlib.sha256(CONTENT).hexdigest()
PATH = "/Model/file"


@pytest.fixture
def server(tmp_path):
    with KeggServer(tmp_path, "none") as server:
        server.replies[PATH] = CONTENT
        yield server


@pytest.fixture
def get(server, tmp_path):
    def get(sha256=SHA256, **options):
        return fetch(server.url + PATH, tmp_path / "cache/Model/file", sha256, **options)

    return get


def test_a_file_is_fetched_once_and_again_if_it_is_damaged(server, get):
    get().write_bytes(b"damaged")
    assert get().read_bytes() == get().read_bytes() == CONTENT
    assert server.calls == [PATH, PATH]


def test_a_download_resumes_where_it_was_cut(server, get):
    server.faults[PATH] = ["cut"] + [503] * (ATTEMPTS - 1)
    with pytest.raises(SourceError, match=r"status 503.*resume"):
        get()
    assert get().read_bytes() == CONTENT
    assert server.starts[-1] == len(CONTENT) - 5


def test_a_server_that_ignores_the_range_or_a_damaged_start_costs_only_a_retry(server, get):
    server.faults[PATH] = ["cut", CONTENT]
    get().unlink()
    get().rename(get().with_name(".file.partial")).write_bytes(b"not the start")
    assert get().read_bytes() == CONTENT


def test_a_file_with_another_hash_is_not_kept(server, get, tmp_path):
    server.faults[PATH] = [b"<html>Sign in</html>"]
    with pytest.raises(SourceError, match="SHA-256"):
        get()
    assert not list((tmp_path / "cache").glob("*/*file*"))


def test_a_missing_or_endless_file_is_refused(server, get, monkeypatch):
    server.faults[PATH] = [404]
    with pytest.raises(SourceError, match="status 404"):
        get()
    assert server.calls == [PATH]
    monkeypatch.setattr(fetching, "MAX_FILE_BYTES", 100)
    with pytest.raises(SourceError, match="was stopped"):
        get()


def test_a_mirror_may_be_a_folder(server, get, tmp_path):
    with pytest.raises(SourceError, match="mirror"):
        get(mirror=str(tmp_path))
    (tmp_path / "Model").mkdir()
    (tmp_path / "Model/file").write_bytes(CONTENT)
    assert get(mirror=str(tmp_path)).read_bytes() == CONTENT
    assert server.calls == []


@pytest.mark.parametrize(
    ("scheme", "message"), [("socks5", "could not be downloaded"), ("socks4", "socks5://")]
)
def test_a_socks_proxy_that_fails_gives_a_message(server, get, monkeypatch, scheme, message):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    server.hangs_up = True
    monkeypatch.setenv("ALL_PROXY", server.url.replace("http", scheme))
    with pytest.raises(SourceError, match=message):
        get()


def test_every_pinned_hash_is_that_of_the_release(shared):
    for release in RELEASES.values():
        for name, sha256 in release.files.items():
            assert fetching.is_intact(shared / "data/models" / release.repository / name, sha256)


def test_a_named_model_is_downloaded_with_its_licence_and_citation(
    shared, server, tmp_path, caplog
):
    file = "yeast-GEM/yeast-GEM.mat"
    server.replies[f"/{file}"] = (shared / "data/models" / file).read_bytes()
    network = obtain_network("Yeast-GEM", Settings(home=tmp_path, data_mirror=server.url))
    assert (network.organism, len(network.nodes["genes"])) == ("yeast-gem", 1161)
    assert "CC BY 4.0" in caplog.text
    assert "Yeast9" in caplog.text


def test_a_local_source_calls_no_server(server, tmp_path):
    (tmp_path / "my model.xml").write_text(sbml(UPTAKE, model="Human_GEM"))
    settings = Settings(home=tmp_path, data_mirror=server.url)
    assert "my model.xml" in obtain_network(tmp_path / "my model.xml", settings).origin
    assert server.calls == []
    obtain_network(tmp_path / "my model.xml", settings, download_ids=True)
    assert server.calls


def test_maps_in_which_no_gene_has_a_reaction_are_named(tmp_path, caplog):
    (tmp_path / "1.xml").write_text(kgml("00010", {"R1": ("a", "C1", "C2")}, title="Glycolysis"))
    bare = kgml("00190", {"R2": ("b", "C1", "C2")}, title="Respiration")
    (tmp_path / "2.xml").write_text(bare.replace(' reaction="rn:R2"', ""))
    with caplog.at_level(logging.WARNING):
        obtain_network(tmp_path, Settings())
    assert "Respiration (toy00190)" in caplog.text
    assert "Glycolysis" not in caplog.text
