"""With no network, labels are matched to the members of the sets."""

import pytest

from eigenpath.errors import InputError
from eigenpath.matching import match_compounds, match_genes, translate_sets

KNOWN = {
    "Abc1",
    "dup",
    "DUP",
    "ENSG00000000003",
    "cpd:C90001",
    "YAL1W",
    "HMDB00064",
    "7",
    "CHEBI:9",
}


@pytest.mark.parametrize(
    ("label", "ids"),
    [
        (" abc1 ", ["Abc1"]),
        ("DUP", ["DUP"]),
        ("Dup", []),
        ("ENSG00000000003.14", ["ENSG00000000003"]),
        ("C90001", ["cpd:C90001"]),
        ("sce:YAL1W", ["YAL1W"]),
        ("hmdb:HMDB0000064", ["HMDB00064"]),
        ("Abc1 ; other ; YAL1W", ["Abc1", "YAL1W"]),
        ("Abc1 /// abc1", ["Abc1"]),
        ("hsa:7", ["7"]),
        ("HGNC:7", []),
        ("9", []),
    ],
)
@pytest.mark.parametrize("match", [match_genes, match_compounds])
def test_spellings_of_a_member(match, label, ids):
    assert list(match([label, "7"], known=KNOWN).table["ids"][0]) == ids


def test_a_member_matches_however_odd_it_looks():
    labels = ["NA", "1-Mar", "a;b", *map(str, range(50))]
    assert match_genes(labels, known=labels).table["ids"].tolist() == [(each,) for each in labels]


def test_sets_stay_as_they_are():
    assert translate_sets({"s": ["Abc1", "7"]}, "genes", None) == {"s": {"Abc1", "7"}}


@pytest.mark.parametrize("labels", [[], ["other"]])
def test_nothing_matching_is_an_error(labels):
    with pytest.raises(InputError, match="genes of the sets"):
        match_genes(labels, known=KNOWN)
