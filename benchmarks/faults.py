"""Kill the client or the server at random moments, and check that nothing is ever half written.

python benchmarks/faults.py [KILLS]
"""

import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil
from harness import scratch_server
from old_store import CENSUS, ask, replace_with_format_1
from protocols import shared_folder

import eigenpath as ep
from eigenpath.server import Endpoint, ManagedServer

Command = list[str | Path]

# Imports come first, so that the random moment falls within the command's real work.
CLIENT = "import eigenpath.cli, eigenpath.client.graph; print(flush=True); eigenpath.cli.main()"
MIGRATED = "MATCH (store:Store) RETURN store.format, COUNT { ()-[:KEEPS]->() }"


@dataclass(frozen=True)
class Step:
    command: Command
    undo: Callable[[], object]
    """Brings back the state before the command."""
    state: Callable[[], object]
    """What the command changes."""


class Kill(NamedTuple):
    step: str
    victim: str
    left: str
    """Either "nothing" or the "whole" of the command's work, or else "part" of it."""
    clean: bool
    """Whether the client printed no traceback, and the command then worked."""


def server() -> Endpoint:
    return ManagedServer().start()


def census() -> object:
    return ask(server(), CENSUS)


def start(command: Command) -> subprocess.Popen[bytes]:
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    client = subprocess.Popen([sys.executable, "-c", CLIENT, *command], **pipes)
    client.stdout.readline()
    return client


def complete(*command: str | Path) -> float:
    """Returns the seconds that the command took."""
    client, began = start(list(command)), time.monotonic()
    errors = client.communicate()[1]
    assert client.returncode == 0, errors.decode()
    return time.monotonic() - began


def analysis_steps(kgml: Path, analysis: Command, folder: Path) -> dict[str, Step]:
    """In order: each step starts from what the one before it made."""
    run = ["genes", *analysis, "--network", "faults", "--name", "faults"]
    export = ["runs", "export", "faults", "-o", folder / "export"]

    def unload() -> None:
        with ep.connect() as graph:
            graph.unload("faults")

    def reload() -> None:
        unload()
        with ep.connect() as graph:
            graph.load(kgml, "faults")

    def delete() -> None:
        with ep.connect() as graph:
            graph.delete_run("faults")

    def export_another_run() -> None:
        if not (folder / "other").exists():
            complete(*run, "--pathways", "--name", "faults-other", "-o", folder / "other")
            complete("runs", "delete", "faults-other")
        shutil.rmtree(folder / "export", ignore_errors=True)
        shutil.copytree(folder / "other", folder / "export")

    def files() -> object:
        return {path.name: path.read_bytes() for path in (folder / "export").glob("[!.]*")}

    def sets() -> object:
        """The scores that sets are cut from are stored first, and are whole in themselves."""
        return ask(server(), CENSUS.replace("!Store", "!Store&!Catalogue"))

    return {
        "load": Step(["load", kgml, "--name", "faults"], unload, census),
        "sets": Step(["sets", "faults"], reload, sets),
        "run": Step(run, delete, census),
        "export": Step(export, export_another_run, files),
        "delete": Step(["runs", "delete", "faults"], lambda: complete(*run), census),
    }


def migration_step() -> Step:
    """It erases the database."""
    return Step(
        ["runs", "list"],
        undo=lambda: replace_with_format_1(server()),
        state=lambda: (ask(server(), MIGRATED), census()),
    )


def kill_at_random(name: str, step: Step, victims: list[str], seed: int) -> Iterator[Kill]:
    """Interrupt the step once for each victim, "client" or "server". It ends completed."""
    generator = random.Random(seed)
    seconds = complete(*step.command)
    after = step.state()
    for victim in victims:
        step.undo()
        before, server_pid = step.state(), server().pid
        client = start(step.command)
        time.sleep(generator.uniform(0.3, 1) * seconds)
        psutil.Process(server_pid if victim == "server" else client.pid).kill()
        errors = client.communicate()[1]
        time.sleep(1)  # a commit that the client had sent may still land
        state = step.state()
        left = "whole" if state == after else "nothing" if state == before else "part"
        seconds *= 1.15 if left == "nothing" else 0.85  # close in on the commit
        if left != "whole":
            complete(*step.command)
        yield Kill(name, victim, left, b"Traceback" not in errors and step.state() == after)


def main(kills: int) -> None:
    data = shared_folder() / "data"
    piano = data / "omics/yeast_piano"
    analysis = [piano / "log2_by_orf.tsv.gz", "--samples", piano / "samples.tsv"]
    analysis += ["--group", "oxygen", "--case", "anaerobic"]
    outcomes: Counter[Kill] = Counter()
    with scratch_server() as scratch:
        replace_with_format_1(server())
        steps = {"migrate": migration_step()}
        steps |= analysis_steps(data / "kegg/sce-2011", analysis, scratch.settings.home)
        for seed, (name, count) in enumerate(Counter(islice(cycle(steps), kills)).items()):
            # Restarting the server takes most of the time, so it is the victim of one in five.
            victims = ["server" if number % 5 == 1 else "client" for number in range(count)]
            outcomes.update(kill_at_random(name, steps[name], victims, seed))
            print(f"{name}: done", file=sys.stderr)
    for kill, count in sorted(outcomes.items()):
        fault = "" if kill.clean else ", and then failed"
        print(f"{kill.step:<8}{kill.victim} killed, {kill.left} left{fault}: {count}")
    faults = sum(count for kill, count in outcomes.items() if kill.left == "part" or not kill.clean)
    print(f"Of {outcomes.total()} kills, {faults} left anything half written or broken.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 150)
