import psutil
import pytest

from eigenpath.errors import InputError, StoreError
from eigenpath.server.process import admin_arguments, own_processes, server_arguments

CONTENT = """
MATCH (n) RETURN labels(n), properties(n),
  COLLECT { MATCH (n)-[r]->(m) RETURN [type(r), properties(r), id(m)] ORDER BY id(r) }
ORDER BY id(n)
"""


@pytest.fixture(scope="module")
def dumped(server, cypher, tmp_path_factory):
    """A dump of the running server, and what it should hold."""
    endpoint = server.start()
    cypher(endpoint, "CREATE CONSTRAINT one_note FOR (n:Note) REQUIRE n.text IS UNIQUE")
    cypher(endpoint, """CREATE (:Note {text: "5'-AMP β"})-[:CITES {q: [0.5, 1e-300]}]->(:Note)""")
    content = cypher(endpoint, CONTENT)
    file = tmp_path_factory.mktemp("dumps") / "my data.dump"
    server.dump(file)
    assert server.status()
    return file, content


def test_a_dump_is_private_and_never_overwritten(server, dumped):
    file, _ = dumped
    before = file.read_bytes()
    with pytest.raises(InputError, match="exists"):
        server.dump(file)
    assert file.read_bytes() == before
    assert file.stat().st_mode & 0o077 == 0
    assert list(file.parent.iterdir()) == [file]


def test_a_dump_restores_in_a_new_home_and_dumps_again_after_a_crash(
    unused_server, dumped, cypher, command, tmp_path
):
    file, content = dumped
    command(unused_server, "restore", file)
    endpoint = unused_server.status()
    assert cypher(endpoint, CONTENT) == content
    assert cypher(endpoint, "SHOW CONSTRAINTS YIELD name") == [["one_note"]]

    assert endpoint.holds_data()
    cypher(endpoint, "MATCH (n) DETACH DELETE n")
    cypher(endpoint, "CREATE (:Eigenpath:Store)")
    assert not endpoint.holds_data()

    process = psutil.Process(endpoint.pid)
    process.kill()
    process.wait()
    unused_server.folder.password_file.unlink()
    command(unused_server, "dump", tmp_path / "again.dump")
    assert (tmp_path / "again.dump").read_bytes()[:4] == file.read_bytes()[:4]
    assert unused_server.folder.password() not in ("", endpoint.password)
    assert unused_server.status() is None


def test_only_a_whole_restore_that_was_asked_for_replaces_data(
    server, dumped, cypher, client, command, wait_for, tmp_path
):
    file, content = dumped
    restore = f"ManagedServer().restore(Path({str(file)!r}), replace=True)"
    cypher(server.start(), "CREATE (:Newer)")
    newer = cypher(server.start(), CONTENT)

    killed = client(
        server, f"from pathlib import Path; from eigenpath.server import ManagedServer; {restore}"
    )
    wait_for(
        lambda: server.folder.previous.exists() and own_processes(server_arguments(server.folder))
    )
    killed.kill()
    with pytest.raises(StoreError, match="--replace"):
        command(server, "restore", file)
    (tmp_path / "cut.dump").write_bytes(file.read_bytes()[:2000])
    with pytest.raises(InputError, match=r"Nothing was changed.*cut\.dump"):
        command(server, "restore", tmp_path / "cut.dump", "--replace")
    assert cypher(server.status(), CONTENT) == newer != content

    command(server, "restore", file, "--replace")
    assert cypher(server.status(), CONTENT) == content


def test_a_killed_dump_leaves_nothing(server, dumped, client, wait_for, tmp_path):
    dump = f"ManagedServer().dump(Path({str(tmp_path / 'killed.dump')!r}))"
    killed = client(
        server, f"from pathlib import Path; from eigenpath.server import ManagedServer; {dump}"
    )
    tool = wait_for(lambda: own_processes(admin_arguments(server.folder)))[0]
    tool.suspend()
    killed.kill()
    assert list(tmp_path.iterdir()) == []
    server.start()
    assert not own_processes(admin_arguments(server.folder))


def test_missing_files_and_folders(server, dumped, unused_server, tmp_path):
    with pytest.raises(StoreError, match="nothing to dump"):
        unused_server.dump(tmp_path / "new.dump")
    with pytest.raises(InputError, match="no folder"):
        server.dump(tmp_path / "absent" / "new.dump")
    with pytest.raises(InputError, match="no file"):
        server.restore(tmp_path / "absent.dump")
