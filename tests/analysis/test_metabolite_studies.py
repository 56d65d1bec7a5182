"""What the literature says of real metabolite studies."""

import pytest


@pytest.fixture(scope="module")
def studies(shared):
    import metabolites

    return metabolites


def together(run, *names):
    """Whether one region holds a member whose name starts with each of these."""
    return any(
        all(any(member.startswith(name) for member in members) for name in names)
        for members in run.regions["drivers"]
    )


def test_a_ura3_strain_piles_up_what_comes_before_ura3(studies):
    run = studies.boer("URA")
    members = {"N-carbamoyl-L-aspartate", "dihydroorotate", "orotate", "OMP"}
    assert set(run.regions.loc["R1", "drivers"]) == members
    assert "orotate" in run.regions.loc["R1", "name"]
    assert ["URA3"] in run.bottlenecks["gene_names"].head(3).tolist()
    assert "tRNA" not in run.answer


def test_nucleotides_fall_without_phosphate(studies):
    assert "nucleotides fell" in studies.boer("PO4").answer


def test_idh_mutants_make_2_hydroxyglutarate(studies):
    assert "2-hydroxyglutarate (up 77-fold)" in studies.ccle().answer


def test_amino_acids_rise_in_late_colorectal_cancer(studies):
    found = studies.yachida().loadings.loc[["C00123", "C00183", "C00079", "C00082"]]
    assert found["changed"].all() and set(found["direction"]) == {"up"}


def test_renal_tumours(studies):
    assert together(studies.kidney(), "glutathione, reduced", "glutathione, oxidized")
    assert together(studies.kidney(), "glucose-6-phosphate", "fructose-6-phosphate")
    assert together(studies.kidney_jointly(), "IDO1", "kynurenine")


def test_activated_macrophages_make_itaconate(studies):
    assert together(studies.macrophages_jointly(), "Acod1", "Itaconate")


def test_glycolysis_is_the_first_falling_set_in_fasting_mice(studies):
    sets = studies.fasting().sets
    assert sets.index[sets["leading"] & (sets["direction"] == "down")][0] == "Glycolysis"
