from faults import analysis_steps, complete, kill_at_random

VICTIMS = {
    "load": "client",
    "sets": "server",
    "run": "client",
    "export": "client",
    "delete": "client",
}


def test_a_kill_leaves_the_whole_thing_or_nothing(inputs, tmp_path):
    """`benchmarks/faults.py` does this 150 times, on yeast and on a migration."""
    analysis = [inputs / "counts.tsv", "--samples", inputs / "samples.tsv", "--case", "anaerobic"]
    for name, step in analysis_steps(inputs / "kgml", analysis, tmp_path).items():
        [kill] = kill_at_random(name, step, [VICTIMS[name]], seed=1)
        assert kill.left in ("nothing", "whole") and kill.clean, kill
    complete("unload", "faults")
