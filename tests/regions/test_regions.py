"""Regions on small networks whose answer is plain."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from toys import experiment, ids, kgml, network_of

import eigenpath as ep
from eigenpath.regions.clusters import _components
from eigenpath.regions.find import find_regions
from eigenpath.regions.response import Response
from eigenpath.regions.wording import LONGEST_NAME, listed

FAMILY, POLYMERASE, RESPIRATION = range(200, 212), range(212, 220), range(220, 240)


def genes(numbers):
    return " ".join(sorted(ids(numbers)))


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    """Ten chains of twenty steps, a family of isozymes, a polymerase, a map with no reactions,
    and an enzyme that only the overview map draws. Gene k turns compound k into k + 1."""
    chains = [
        {f"R{k}": (f"g{k:03}", f"C{k}", f"C{k + 1}") for k in range(20 * at, 20 * at + 19)}
        for at in range(10)
    ]
    chains[8]["R900"] = genes(FAMILY), "C170", "C900"
    chains[9]["R901"] = genes(POLYMERASE), "C190", "RNA"
    maps = [kgml(f"{at + 1:05}", each, title=f"Chain {at}") for at, each in enumerate(chains)]
    members = " ".join(f"toy:{gene}" for gene in sorted(ids(RESPIRATION)))
    entry = f'<entry name="{members}" type="gene"/></pathway>'
    maps.append(kgml("00190", {}, title="Respiration").replace("</pathway>", entry))
    maps.append(kgml("01100", {"R902": ("g240", "C19", "C902")}))
    return network_of(tmp_path_factory.mktemp("network"), *maps)


def analyze(network, shifts, groups="aaaabbbb", **options):
    table, samples = experiment(groups, shifts=shifts)
    if set(groups) == {"a", "b"}:
        options |= {"case": "b"}
    return ep.analyze_genes(table, samples, ep.pathway_sets(network), network=network, **options)


def moved(numbers, shift):
    return dict.fromkeys(numbers, shift)


def test_a_region_is_its_chemistry_and_crosses_a_quiet_step(network):
    run = analyze(network, moved([3, 4, 6, 7], 2))
    (region,) = run.regions.itertuples()
    assert set(region.genes) == ids([3, 4, 6, 7])
    assert set(run.drivers.index) == {gene for gene in region.genes if run.genes["changed"][gene]}
    assert sorted(region.reactions) == ["R3", "R4", "R5", "R6", "R7"]
    assert region.route == sorted(region.compounds) == [f"C{k}" for k in range(3, 9)]
    assert region.name.startswith("C3 → ") and region.name.endswith(" → C8")
    assert region.direction == "up" and (run.drivers["driver_q"] == region.q).all()
    assert run.answer.startswith(f"1 region responded: {region.name} (up: ")
    scores = run.sample_scores.loc["R1"]
    assert scores.iloc[4:].mean() - scores.iloc[:4].mean() == pytest.approx(2, abs=0.3)


def test_a_title_is_for_most_of_a_pathway(network):
    assert analyze(network, moved(range(20, 35), -2)).regions["name"]["R1"].startswith("Chain 1")


def test_size_ranks_regions_and_a_family_is_one_step(network):
    shifts = moved(range(3), 4) | moved(range(60, 66), 1.5) | moved(FAMILY, 1.5)
    regions = analyze(network, shifts).regions
    assert [min(each) for each in regions["genes"]] == ["g000", "g060", "g200"]


def test_lone_genes_and_those_off_the_network_are_in_the_answer(network):
    run = analyze(network, moved(range(3, 7), 2) | {50: 5, 290: -4}, scale="log2")
    assert len(run.regions) == 1 and run.genes["region"]["g050"] == ""
    assert "in no region" in run.answer.partition("g050 (up 3")[0]
    assert "the network lacks" in run.answer.partition("g290 (down 1")[0]
    assert "log2" not in run.answer
    assert "if the values are log2" in analyze(network, {50: 5}).answer


def test_a_polymerase_is_no_part_of_its_substrate_s_pathway(network):
    regions = analyze(network, moved([*POLYMERASE, 189, 190, 191], 2)).regions.set_index("name")
    assert set(regions["genes"]["Enzymes that act on RNA"]) == ids(POLYMERASE)


def test_nothing_metabolic_is_invisible(network):
    regions = analyze(network, moved(RESPIRATION, -2) | moved([17, 18, 240], 1.5)).regions
    by_direction = regions.set_index("direction")
    assert by_direction["name"]["down"] == "Respiration"
    assert set(by_direction["genes"]["down"]) == ids(RESPIRATION)
    assert set(by_direction["genes"]["up"]) == ids([17, 18, 240])


def test_two_samples_a_group_are_enough_for_large_changes(network):
    regions = analyze(network, moved(range(3, 7), 4.6) | moved(range(60, 64), -3), "aabb").regions
    assert list(map(set, regions["genes"])) == [ids(range(3, 7)), ids(range(60, 64))]


def test_several_groups_say_where_a_region_is_highest(network):
    run = analyze(network, moved(range(3, 8), 2), "aaabbbccc")
    assert run.regions["group"].tolist() == ["b"] and "(highest in b: " in run.answer


def test_a_bare_ranking_has_regions_and_a_shuffled_one_seldom_has(network):
    scores = analyze(network, moved(range(3, 11), 2)).genes["t"]

    def regions(ranking):
        sets = ep.pathway_sets(network)
        return ep.analyze_genes(
            ranking, None, sets, network=network, ranked=True, resamples=100
        ).regions

    assert len(ids(range(3, 11)).intersection(regions(scores)["genes"]["R1"])) >= 7
    generator = np.random.default_rng(0)
    shuffled = (scores.set_axis(generator.permutation(scores.index)) for _ in range(20))
    assert sum(len(regions(each)) > 0 for each in shuffled) <= 3


def results(kind, names, changes):
    """A table in which only the `changes` have small p-values."""
    effect = pd.Series(changes, dtype=float).reindex(names, fill_value=0.01)
    changed = effect.abs() > 0.5
    columns = {"log2_fold_change": effect, "t": 8 * effect, "p": np.where(changed, 1e-9, 0.9)}
    table = pd.DataFrame({"name": names, **columns, "changed": changed}, names)
    return Response(kind, table.assign(ids=[name.split(";") for name in names]))


def test_metabolites_are_joined_across_unmeasured_ones_and_a_peak_counts_once(network):
    names = [f"C{k}" for k in range(0, 100, 2)] + ["C121;C122;C123"]
    response = results("compounds", names, {"C4": 2, "C6": 3, "C8": 2, "C121;C122;C123": 5})
    (region,) = find_regions([response], network).table.itertuples()
    assert region.name == "C4 → C6 → C8" and "C5" in region.compounds


def test_a_joint_region_holds_an_enzyme_with_its_falling_substrate_and_rising_product(network):
    enzymes = results("genes", sorted(ids(range(100))), {"g005": 3})
    metabolites = results("compounds", [f"C{k}" for k in range(100)], {"C5": -2, "C6": 2})
    (region,) = find_regions([enzymes, metabolites], network).table.itertuples()
    assert (region.name, region.direction, region.genes) == ("C5 → C6, with g005", "up", ["g005"])


def test_within_limits_the_search(network):
    changes = dict.fromkeys(ids([3, 4, 5, 23, 24, 25]), 2)
    response = results("genes", sorted(ids(range(100))), changes)
    assert len(find_regions([response], network).table) == 2
    (found,) = find_regions([response], network, within=["Chain 1"]).table["genes"]
    assert set(found) == ids([23, 24, 25])


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.dictionaries(st.integers(0, 40), st.floats(-6, 6), max_size=30))
def test_regions_are_apart_ordered_and_of_one_direction(network, changes):
    changes = {f"g{number:03}": change for number, change in changes.items()}
    response = results("genes", sorted(ids(range(60))), changes)
    found = find_regions([response], network)
    assert found.table["score"].is_monotonic_decreasing
    for id, region in found.table.iterrows():
        assert len(region["genes"]) > 1 and len(region["name"]) <= LONGEST_NAME
        assert set(region["genes"]) == set(response.table.index[found.of_features[0] == id])
        assert {changes[gene] > 0 for gene in region["genes"]} == {region["direction"] == "up"}


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), min_size=1, max_size=30))
def test_components_are_scipy_s(edges):
    starts, ends = np.array(edges).T
    graph = coo_array((np.ones(len(edges)), (starts, ends)), shape=(20, 20))
    expected = connected_components(graph, directed=False)[1]
    np.testing.assert_array_equal(pd.factorize(_components(20, starts, ends))[0], expected)


@settings(derandomize=True)
@given(st.lists(st.text(min_size=1, max_size=80), min_size=1, max_size=8))
def test_a_list_of_names_always_fits(names):
    assert 0 < len(listed(names, "Around ")) <= LONGEST_NAME
