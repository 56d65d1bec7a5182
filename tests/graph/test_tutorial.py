import re
import shlex
from pathlib import Path

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text("utf-8")


def test_the_tutorial_runs_and_gives_the_answer_that_it_shows(
    cli, graph, demo, demo_folder, monkeypatch
):
    monkeypatch.chdir(demo_folder)
    commands = "".join(re.findall(r"```sh\n(.*?)```", TUTORIAL, re.DOTALL)).splitlines()
    for command in commands:
        cli(*shlex.split(command.replace(" o2 -o o2", " o2 -o tutorial"))[1:])
    quoted = " ".join(re.findall(r"(?m)^> (.*)", TUTORIAL))
    assert quoted == graph.run("o2").answer
    assert Path("tutorial/region_R1.svg").exists() and Path("tca.svg").exists()
    for name in ("o2+o2-peaks", "o2-peaks", "o2"):
        graph.delete_run(name)
