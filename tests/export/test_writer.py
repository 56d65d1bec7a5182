import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenpath.errors import InputError
from eigenpath.export.writer import _sha256, is_whole, write_file, write_folder

WRITERS = st.sampled_from(["user", "run", "map"])


def visible(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_an_export_replaces_the_last_and_removes_what_is_stale(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write_folder(tmp_path, {"a": "1", "b": b"1", "in/c": "1", "edited": "1"}, export="run")
    write_folder(tmp_path, {"other": "1"}, export="comparison")
    (tmp_path / "edited").write_text("mine")
    write_folder(tmp_path, {"a": lambda path: path.write_text("2")}, export="run")
    assert visible(tmp_path) == {"notes.txt": "mine", "edited": "mine", "a": "2", "other": "1"}


@pytest.mark.parametrize(("name", "cause"), [("a", "was changed"), ("b", "file of yours")])
def test_a_file_of_the_users_stops_the_whole_export(tmp_path, name, cause):
    write_folder(tmp_path, {"a": "1", "c": "1"}, export="run")
    (tmp_path / name).write_text("mine")
    before = visible(tmp_path)
    with pytest.raises(InputError, match=cause):
        write_folder(tmp_path, {"c": "2", "a": "2", "b": "2"}, export="run")
    assert visible(tmp_path) == before


def test_a_link_and_an_input_are_not_replaced(tmp_path):
    exported = write_file(tmp_path / "genes.tsv", "1")
    with pytest.raises(InputError, match="would be lost"):
        write_folder(tmp_path, {"genes.tsv": "2"}, export="run", inputs=[_sha256(exported)])
    exported.rename(tmp_path / "moved")
    exported.symlink_to(tmp_path / "moved")
    with pytest.raises(InputError, match="would be lost"):
        write_file(exported, "2")
    assert exported.read_text() == "1"


def test_a_manifest_has_no_say_outside_its_folder(tmp_path):
    (tmp_path / "thesis").write_text("mine")
    folder = write_folder(tmp_path / "out", {"a": "1"}, export="run")
    files = [["../thesis", _sha256(tmp_path / "thesis")]]
    (folder / ".run.eigenpath").write_text(json.dumps({"files": files, "subject": ""}))
    write_folder(folder, {"b": "1"}, export="run")
    assert (tmp_path / "thesis").exists()


def test_a_failure_leaves_the_earlier_export(tmp_path):
    def fill_the_disk(path):
        raise OSError(28, "No space left on device")

    write_folder(tmp_path, {"a": "1", "b": "1"}, export="run", subject="first")
    with pytest.raises(InputError, match="No space left"):
        write_folder(tmp_path, {"a": "2", "b": fill_the_disk}, export="run")
    assert is_whole(tmp_path, export="run", subject="first")
    assert {path.name for path in tmp_path.iterdir()} == {".run.eigenpath", "a", "b"}


@pytest.mark.parametrize("moves", range(4))
def test_an_export_that_is_cut_off_mixes_nothing_and_can_be_repeated(tmp_path, monkeypatch, moves):
    write_folder(tmp_path, {"a": "1", "b": "1"}, export="run", subject="first")
    remaining, replace = list(range(moves)), Path.replace

    def replace_until_cut_off(source, target):
        remaining.pop()
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(Path, "replace", replace_until_cut_off)
        write_folder(tmp_path, {"a": "2", "b": "2"}, export="run", subject="second")
    assert len(set(visible(tmp_path).values())) <= 1
    assert not is_whole(tmp_path, export="run", subject="second")
    write_folder(tmp_path, {"a": "3"}, export="run")
    assert visible(tmp_path) == {"a": "3"}


def test_a_truncated_file_is_noticed_and_mended(tmp_path):
    files = {"report.html": "<html></html>"}
    write_folder(tmp_path, files, export="run", subject="first")
    assert not is_whole(tmp_path, export="run", subject="second")
    os.truncate(tmp_path / "report.html", 5)
    assert not is_whole(tmp_path, export="run", subject="first")
    write_folder(tmp_path, files, export="run", subject="first")
    assert is_whole(tmp_path, export="run", subject="first")


def test_a_folder_without_a_manifest_is_recognised_by_its_record(tmp_path):
    record = {"version": "0.1.0", "kind": "metabolites", "comparison": "", "parameters": {}}
    record["parameters"]["ranked"] = False
    (tmp_path / "run.json").write_text(json.dumps(record))
    for name in ("genes.tsv", "loadings.tsv", "sets.tsv", "pathways.png", "report.html"):
        (tmp_path / name).write_text("old")
    os.utime(tmp_path / "sets.tsv", (0, (tmp_path / "report.html").stat().st_mtime + 1))
    for users in ("genes.tsv", "sets.tsv", "pathways.png"):
        with pytest.raises(InputError, match=users):
            write_folder(tmp_path, {users: "new"}, export="run")
    write_folder(tmp_path, {"run.json": "new", "report.html": "new"}, export="run")
    kept = dict.fromkeys(("genes.tsv", "sets.tsv", "pathways.png"), "old")
    assert visible(tmp_path) == kept | {"run.json": "new", "report.html": "new"}


@given(st.lists(st.tuples(WRITERS, st.sets(st.sampled_from("abc")))))
def test_no_order_of_writes_costs_the_user_a_file(steps):
    with TemporaryDirectory() as root:
        folder, users = Path(root), {}
        for number, (writer, names) in enumerate(steps):
            files = dict.fromkeys(names, f"{writer} {number}.")
            if writer == "user":
                users |= files
                for name, text in files.items():
                    (folder / name).write_text(text)
            elif names & users.keys():
                with pytest.raises(InputError):
                    write_folder(folder, files, export=writer)
            else:
                write_folder(folder, files, export=writer)
                assert files.items() <= visible(folder).items()
            assert users.items() <= visible(folder).items()
