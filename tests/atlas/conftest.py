import pytest
from toys import experiment, kgml, network_of, windows

import eigenpath as ep


@pytest.fixture(scope="session")
def route(tmp_path_factory):
    """Makes a network of one route of 300 steps, in which step k has the gene `letter` + k."""

    def make(letter="g", first_reaction=0):
        def reactions(start):
            return {
                f"R{first_reaction + k:05}": (f"{letter}{k:03}", f"C{k:05}", f"C{k + 1:05}")
                for k in range(start, start + 20)
            }

        maps = [kgml(f"{start + 10:05}", reactions(start)) for start in range(0, 300, 20)]
        return network_of(tmp_path_factory.mktemp("route"), *maps)

    return make


@pytest.fixture(scope="session")
def run_of(route):
    """Makes a simulated gene run. `shifts` are by gene number, and `without` are not measured."""
    usual = route()

    def make(name, shifts, seed=0, network=usual, letter="g", without=(), **options):
        table, samples = experiment(options.pop("groups", "aaaabbbb"), shifts=shifts, seed=seed)
        table = table.drop(table.index[list(without)])
        table.index = table.index.str.replace("g", letter)
        sets = {
            name: {gene.replace("g", letter) for gene in genes}
            for name, genes in windows(stride=6).items()
        }
        if options.get("ranked"):
            scores = table.iloc[:, 4:].mean(axis=1) - table.iloc[:, :4].mean(axis=1)
            table, samples = scores.to_frame("t"), None
        else:
            options["control"] = "a"
        run = ep.analyze_genes(table, samples, sets, network=network, resamples=200, **options)
        run.record.name = name
        return run

    return make
