"""Kill the client or the server at random moments, and check that nothing is ever half written.

python benchmarks/faults.py [KILLS]
"""

import multiprocessing
import os
import random
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

import psutil
from harness import scratch_server
from old_store import CENSUS, ask, replace_with_format_1
from protocols import shared_folder

import eigenpath as ep
import eigenpath.cli
from eigenpath.server import Endpoint, ManagedServer

Command = list[str | Path]

OTHER_TRANSACTIONS = """
SHOW TRANSACTIONS YIELD currentQuery, protocol
WHERE protocol = 'bolt' AND NOT coalesce(currentQuery, '') CONTAINS 'SHOW TRANSACTIONS'
RETURN currentQuery
"""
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
    """Whether the client printed no traceback."""


def server() -> Endpoint:
    return ManagedServer().start()


def census() -> object:
    return ask(server(), CENSUS)


def start(command: Command) -> BaseProcess:
    """Fork a client that has made its imports, so that a kill falls within its real work."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["eigenpath.cli", "eigenpath.client.graph", "eigenpath.export.runs"]
    )
    client = context.Process(target=_client, args=(command, dict(os.environ)))
    client.start()
    return client


def _client(command: Command, environment: dict[str, str]) -> None:
    os.environ |= environment
    sys.argv[1:] = map(str, command)
    sys.stdout = sys.stderr = output_file().open("w", encoding="utf-8", buffering=1)
    eigenpath.cli.main()


def output_file() -> Path:
    return ManagedServer().settings.home / "client.log"


def complete(*command: str | Path) -> float:
    """Returns the seconds that the command took."""
    client, began = start(list(command)), time.monotonic()
    client.join()
    assert client.exitcode == 0, output_file().read_text("utf-8")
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
    """Interrupt the step once for each victim, "client" or "server", and at last complete it."""
    generator = random.Random(seed)
    seconds = complete(*step.command)
    before, after = None, step.state()
    state = after
    for victim in victims:
        if state != before:
            step.undo()
            before = step.state()
        server_process = psutil.Process(server().pid)
        while True:
            client, delay = start(step.command), generator.uniform(0.3, 1) * seconds
            client.join(delay)
            if client.is_alive():
                break
            assert client.exitcode == 0, output_file().read_text("utf-8")
            seconds = delay  # it had finished, so this try does not count
            step.undo()
        (server_process if victim == "server" else client).kill()
        client.join()
        while ask(server(), OTHER_TRANSACTIONS):  # a commit that was sent may still land
            time.sleep(0.05)
        state = step.state()
        left = "whole" if state == after else "nothing" if state == before else "part"
        seconds *= 1.1 if left == "nothing" else 0.9  # close in on the commit
        yield Kill(name, victim, left, "Traceback" not in output_file().read_text("utf-8"))
    if state != after:
        complete(*step.command)
    assert step.state() == after, f"{name} did not recover"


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
            # Restarting the server takes most of the time, so it is the victim of one in eight.
            victims = ["server" if number % 8 == 1 else "client" for number in range(count)]
            for kill in kill_at_random(name, steps[name], victims, seed):
                outcomes[kill] += 1
                print(outcomes.total(), kill, file=sys.stderr)
    for kill, count in sorted(outcomes.items()):
        fault = "" if kill.clean else ", with a traceback"
        print(f"{kill.step:<8}{kill.victim} killed, {kill.left} left{fault}: {count}")
    faults = sum(count for kill, count in outcomes.items() if kill.left == "part" or not kill.clean)
    print(f"Of {outcomes.total()} kills, {faults} left anything half written or broken.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 150)
