"""Regions of compounds, bottlenecks and joint runs, on a simulated chain with a known block."""

import pandas as pd
import pytest
from toys import experiment, kgml, network_of

import eigenpath as ep
from eigenpath.analysis.metabolites.classes import shifted_classes
from eigenpath.loader.network import Catalogue

COMPOUNDS = [f"C{number:05}" for number in range(1, 62)]


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    """Gene n turns compound n into compound n + 1."""
    reactions = {f"R{n:05}": (f"g{n:03}", *COMPOUNDS[n : n + 2]) for n in range(60)}
    return network_of(tmp_path_factory.mktemp("chain"), kgml("00010", reactions))


def metabolites(chain, shifts, unmeasured=()):
    table, samples = experiment("aaaabbbb", 61, shifts)
    table = table.set_axis(COMPOUNDS).drop([COMPOUNDS[n] for n in unmeasured])
    sets = ep.pathway_sets(chain, of="compounds")
    return ep.analyze_metabolites(table, samples, sets, network=chain, case="b", resamples=100)


@pytest.mark.parametrize("unmeasured", [[], [21]])
def test_the_block_lies_after_the_last_compound_that_rose(chain, unmeasured):
    run = metabolites(chain, {18: 2, 19: 3, 20: 4, 21: -2, 22: -2, 23: -1.5}, unmeasured)
    first = run.bottlenecks.iloc[0]
    assert (first.name, first["genes"], first["rose"][0]) == ("R00020", ["g020"], COMPOUNDS[20])


def test_a_rise_after_an_irreversible_step_is_no_block(chain):
    assert metabolites(chain, {19: -2, 20: -2, 21: 3, 22: 3}).bottlenecks.empty


def test_a_region_crosses_a_compound_that_was_not_measured(chain):
    run = metabolites(chain, {10: 3, 11: 3, 13: 3, 14: 3}, unmeasured=[12])
    assert sorted(run.regions.loc["R1", "compounds"]) == COMPOUNDS[10:15]
    assert (run.loadings["region"] == "R1").sum() == 4


def test_a_lone_gene_and_its_product_make_a_joint_region(chain):
    table, samples = experiment("aaaabbbb", 60, {30: 4})
    genes = ep.analyze_genes(table, samples, ep.pathway_sets(chain), network=chain, case="b")
    compounds = metabolites(chain, {31: 3})
    assert genes.regions.empty and compounds.regions.empty

    joint = ep.analyze_jointly(genes, compounds)
    assert joint.hits["kind"].to_dict() == {"g030": "gene", COMPOUNDS[31]: "metabolite"}
    assert "R00030" in joint.region_graph("R1") and "g030" in joint.answer
    with pytest.raises(ep.InputError, match="a gene run, and then a metabolite run"):
        ep.analyze_jointly(compounds, genes)


def test_a_class_is_named_only_if_it_moved_more_than_the_rest():
    names = ["L-Serine", "glycine", "Valine", "Leucine", "L-Glutamic acid", "Lysine"]
    names += [f"peak {number}" for number in range(30)]
    features = pd.DataFrame({"name": names, "ids": [[] for _ in names], "direction": "down"})
    few = features.assign(changed=features.index < 5)
    assert [str(shift) for shift in shifted_classes(few, Catalogue())] == [
        "5 of 6 amino acids fell"
    ]
    assert shifted_classes(features.assign(changed=True), Catalogue()) == []
