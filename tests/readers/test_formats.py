"""Formats with rules of their own, and the size limits."""

import gzip

import numpy as np
import pandas as pd
import pytest

from eigenpath.errors import InputError
from eigenpath.readers import documents, read_experiment, rows

GCT = "#1.2\n2\t2\nName\tDescription\ta\tb\nx\t7\t1\t2\ny\t8\t3\t\n"
GEO = """!Series_title\t"A study"
!Sample_title\t"one"\t"two"\t"three"
!Sample_characteristics_ch1\t"strain: wt"\t"time: 2:30"\t"strain: ko"
!Sample_characteristics_ch1\t"time: 2:30"\t"strain: wt"\t"time: 2:30"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"
"1_at"\t1\tnull\t3
"2_at"\t4\t5\t6
!series_matrix_table_end
"""
MWTAB = """#METABOLOMICS WORKBENCH STUDY_ID:ST0
SUBJECT_SAMPLE_FACTORS  \tm2\tb\tDiet:fat | Sex:F\tAge=3; Cage=1
SUBJECT_SAMPLE_FACTORS  \t-\ta\tDiet:lean | Sex:F\t
NMR_METABOLITE_DATA_START
Samples\ta\tb
Factors\tDiet:lean | Sex:F\tDiet:fat | Sex:F
2_3-DPG\t1\t2
Ala\t3\t4
NMR_METABOLITE_DATA_END
METABOLITES_START
metabolite_name\tkegg_id
Ala\tC00041
2,3-DPG\tC01159
METABOLITES_END
"""
SHEET = [["gene", "a", "b"], [2519, 1, 2.5], ["x", None, "3"]]


def test_gct(file):
    experiment = read_experiment(file(GCT))
    np.testing.assert_array_equal(experiment.values, [[1, 2], [3, np.nan]])
    assert experiment.annotations["Description"].tolist() == ["7", "8"]


def test_gct_1_3(file):
    content = "#1.3\n1\t2\t2\t1\nid\tsymbol\tn\ta\tb\ndose\tna\tna\t0\t5\nx\tERG1\t9\t1\t2\n"
    experiment = read_experiment(file(content))
    assert experiment.values.to_numpy().tolist() == [[1, 2]]
    assert experiment.samples["dose"].tolist() == ["0", "5"]


def test_series_matrix(file):
    experiment = read_experiment(file(GEO), sample_columns=["group"])
    assert experiment.samples["group"].tolist() == ["wt", "wt", "ko"]
    assert experiment.samples["time"].tolist() == ["2:30"] * 3
    np.testing.assert_array_equal(experiment.values, [[1, np.nan, 3], [4, 5, 6]])


def test_mwtab(file):
    experiment = read_experiment(file(MWTAB))
    assert experiment.samples["Diet"].tolist() == ["lean", "fat"]
    assert experiment.samples["Age"].tolist() == ["", "3"]
    assert experiment.annotations["kegg_id"].tolist() == ["C01159", "C00041"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GCT.replace("2\t2\nName", "3\t2\nName"), "declares 3 rows"),
        (GEO.replace("!series_matrix_table_end", ""), "stops in the middle"),
        (GEO.replace('"1_at"\t1\tnull\t3\n"2_at"\t4\t5\t6\n', ""), "supplementary files"),
        (MWTAB.split("NMR_")[0], "no table of metabolites"),
    ],
)
def test_incomplete_files(file, content, message):
    with pytest.raises(InputError, match=message):
        read_experiment(file(content))


def test_anndata():
    anndata = pytest.importorskip("anndata")
    from scipy import sparse

    data = anndata.AnnData(
        sparse.csr_matrix([[1.0, 0, 2], [3, 4, 5]]),
        obs=pd.DataFrame({"group": pd.Categorical(["u", None]), "n": [1, 2]}, ["a", "b"]),
        var=pd.DataFrame({"hits": [7, 8, 9]}, list("xyz")),
    )
    experiment = read_experiment(data)
    assert experiment.values["b"].to_dict() == {"x": 3, "y": 4, "z": 5}
    assert experiment.samples.to_dict("list") == {"group": ["u", ""], "n": ["1", "2"]}
    assert experiment.annotations["hits"].tolist() == ["7", "8", "9"]


def test_workbook_with_its_own_sheet_and_names(workbook):
    path = workbook(
        Notes=[["Read me"]],
        Data=[["Counts of the second experiment, unfiltered"], [], *SHEET],
        Samples=[["sample", "group"], ["b", "ko"], ["a", "wt"]],
        Genes=[["id", "symbol"], ["x", "X1"], [2519, "FUCA2"]],
    )
    experiment = read_experiment(path, path)
    assert experiment.values["b"].to_dict() == {"2519": 2.5, "x": 3}
    assert experiment.samples["group"].tolist() == ["wt", "ko"]
    assert experiment.annotations["symbol"].tolist() == ["FUCA2", "X1"]
    assert "'Data'" in experiment.notes[0]


def test_alternative_worksheets_need_a_choice(workbook):
    path = workbook(liver=SHEET, heart=[*SHEET, ["y", 4, 5]])
    with pytest.raises(InputError, match="--worksheet"):
        read_experiment(path)
    with pytest.raises(InputError, match="Choose from 'liver', 'heart'"):
        read_experiment(path, worksheet="lung")
    assert read_experiment(path, worksheet="Liver").values.shape == (2, 2)


@pytest.mark.parametrize("filler", [b"\n", b"0"])
def test_gzip_that_unpacks_hugely(file, filler):
    with pytest.raises(InputError, match="past the limit"):
        read_experiment(file(gzip.compress(filler * 10**7) * 1000))


def test_a_stray_far_cell_is_refused_before_it_fills_memory(workbook):
    import openpyxl

    book = openpyxl.load_workbook(path := workbook(Data=SHEET))
    book["Data"]["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(InputError, match="empty ones included"):
        read_experiment(path)


def test_limits_on_bytes_and_cells(file, workbook, monkeypatch):
    for module, limit, path in [
        (rows, "MAX_CELLS", file(GCT)),
        (documents, "MAX_WORKBOOK_BYTES", workbook(Data=SHEET)),
        (documents, "MAX_BYTES", file(GCT)),
    ]:
        monkeypatch.setattr(module, limit, 5)
        with pytest.raises(InputError, match="past the limit of 5 "):
            read_experiment(path)
