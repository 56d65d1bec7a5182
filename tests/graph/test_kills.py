from faults import kill_at_random, steps


def test_a_kill_leaves_the_whole_thing_or_nothing(inputs):
    """`benchmarks/faults.py` does this 50 times, on yeast."""
    analysis = [inputs / "counts.tsv", "--samples", inputs / "samples.tsv", "--case", "anaerobic"]
    plan = [("load", "client"), ("sets", "server"), ("run", "client"), ("delete", "client")]
    outcomes = list(kill_at_random(steps(inputs / "kgml", analysis), plan, seed=1))
    assert [outcome[:2] for outcome in outcomes] == plan
