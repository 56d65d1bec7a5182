"""Kill the client or the server at random moments, and check that nothing is ever half written.

python benchmarks/faults.py [KILLS]
"""

import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import psutil
from harness import scratch_server
from protocols import shared_folder

import eigenpath as ep
from eigenpath.server import ManagedServer
from eigenpath.server.settings import Settings

CENSUS = """
MATCH (node:Eigenpath) WHERE NOT node:Store
RETURN count(node) AS nodes, sum(COUNT { (node)-->() }) AS edges
"""
# Imports come first, so that the random moment falls within the command's real work.
CLIENT = "import eigenpath.cli, eigenpath.client.graph; print(flush=True); eigenpath.cli.main()"


def steps(kgml: Path, analysis: list[str | Path]) -> dict[str, list[str | Path]]:
    return {
        "load": ["load", kgml, "--name", "faults"],
        "sets": ["sets", "faults"],
        "run": ["genes", *analysis, "--network", "faults", "--name", "faults"],
        "delete": ["runs", "delete", "faults"],
    }


def census() -> tuple[int, ...]:
    with ep.connect() as graph:
        return tuple(graph.query(CENSUS).iloc[0])


def start(command: list[str | Path]) -> subprocess.Popen[bytes]:
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    client = subprocess.Popen([sys.executable, "-c", CLIENT, *command], **pipes)
    client.stdout.readline()
    return client


def complete(command: list[str | Path]) -> float:
    client, began = start(command), time.monotonic()
    errors = client.communicate()[1]
    assert client.returncode == 0, errors.decode()
    return time.monotonic() - began


def kill_at_random(
    commands: dict[str, list[str | Path]], plan: list[tuple[str, str]], seed: int
) -> Iterator[tuple[str, str, str]]:
    """For each (step, victim) of the plan, what the kill left: "nothing" or "whole"."""
    generator, plan = random.Random(seed), list(plan)
    states, durations = {}, {}
    while plan:
        for step, command in commands.items():
            before = census()
            victim = next((each for name, each in plan if name == step), None)
            if step in states and victim:
                plan.remove((step, victim))
                server = ManagedServer(Settings()).start().pid
                client = start(command)
                time.sleep(generator.uniform(0, durations[step]))
                psutil.Process(server if victim == "server" else client.pid).kill()
                assert b"Traceback" not in client.communicate()[1]
                time.sleep(1)  # a commit that the client had sent may still land
                left = census()
                assert left in (before, states[step]), f"{step}: {left} is half written"
                yield step, victim, "nothing" if left == before else "whole"
                durations[step] *= 1.1 if left == before else 0.7  # close in on the commit
                if step != "delete" or left == before:
                    complete(command)
            else:
                durations[step] = complete(command)
            assert states.setdefault(step, census()) == census()
        complete(["unload", "faults"])


def main(kills: int) -> None:
    data = shared_folder() / "data"
    piano = data / "omics/yeast_piano"
    analysis = [piano / "log2_by_orf.tsv.gz", "--samples", piano / "samples.tsv"]
    commands = steps(
        data / "kegg/sce-2011", [*analysis, "--group", "oxygen", "--case", "anaerobic"]
    )
    cases = list(product(commands, ("client", "server")))
    plan = [cases[index % len(cases)] for index in range(kills)]
    with scratch_server():
        outcomes = Counter(kill_at_random(commands, plan, seed=0))
    for (step, victim, left), count in sorted(outcomes.items()):
        print(f"{step:<7}{victim} killed, {left} left: {count}")
    print(f"{outcomes.total()} kills, and none left anything half written.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
