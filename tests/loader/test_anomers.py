import pytest
from toys import kgml, network_of

import eigenpath as ep
from eigenpath.loader.anomers import find_anomers


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("D-Glucose 6-phosphate", "alpha-D-Glucose 6-phosphate", True),
        ("D-Fructose 1,6-bisphosphate", "beta-D-Fructose 1,6-bisphosphate", True),
        ("glucose-6-phosphate", "β-D-Glucose 6-phosphate", True),
        ("L-Fucose", "beta-L-Fucopyranose", True),
        ("N-Acetyl-D-glucosamine", "N-Acetyl-beta-D-glucosamine", True),
        ("D-Glucose 1-phosphate", "beta-D-Glucose 1-phosphate", False),
        ("UDP-D-glucose", "UDP-alpha-D-glucose", False),
        ("alpha-D-Glucoside", "beta-D-Glucoside", False),
        ("L-Arabinose", "alpha-D-Arabinose", False),
        ("Alanine", "beta-Alanine", False),
    ],
)
def test_only_sugars_that_are_free_to_change_their_form_are_one(first, second, same):
    names = {"1": [first], "2": [second]}
    assert find_anomers(names, names) == ({"2": "1"} if same else {})


def test_the_compound_that_stands_for_the_rest_is_on_the_maps():
    names = {"a": ["alpha-D-Glucose"], "b": ["beta-D-Glucose"], "g": ["D-Glucose"]}
    assert find_anomers(names, {"a", "b"}) == {"b": "a", "g": "a"}


def test_the_backbone_and_pathway_sets_merge_anomers_and_the_laplacian_does_not(tmp_path):
    (tmp_path / "list_compound.tsv").write_text("C1\tD-Glucose\nC2\talpha-D-Glucose\n")
    network = network_of(
        tmp_path,
        kgml("00010", {"R1": ("a", "C2", "C3 C4")}),
        kgml("00020", {"R2": ("b", "C5", "C1")}),
    )
    assert network.backbone.nodes["compounds"]["C1"] == ["toy00010", "toy00020"]
    assert ("C1", "C3", "R1", True) in network.conversions()
    assert ep.pathway_sets(network, "compounds") == {"toy00010": {"C1", "C3", "C4"}}
    assert ep.pathway_sets(network, "compounds", published=True) == {"toy00010": {"C2", "C3", "C4"}}
    assert "C2" in ep.laplacian_pca(network).kinds.index


def test_glucose_6_phosphate_is_in_glycolysis_and_the_pentose_phosphate_pathway(human):
    sets = ep.pathway_sets(human, "compounds")
    assert "C00092" in sets["hsa00010"] & sets["hsa00030"]
