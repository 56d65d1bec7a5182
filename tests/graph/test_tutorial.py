import re
import shlex
import shutil
from pathlib import Path

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")


def test_the_tutorial_runs_and_gives_the_answer_that_it_shows(
    cli, graph, inputs, tmp_path, monkeypatch
):
    shutil.copytree(inputs, tmp_path / "input")
    monkeypatch.chdir(tmp_path)
    commands = "".join(re.findall(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL)).splitlines()
    for command in commands:
        cli(*shlex.split(command)[1:])
    quoted = " ".join(re.findall(r"(?m)^> (.*)", TUTORIAL))
    assert quoted == graph.run("o2").answer
    assert Path("o2/region_R1.svg").exists() and Path("tca-cycle.svg").exists()
    for name in ("o2+o2-peaks", "o2-peaks", "o2"):
        graph.delete_run(name)
