"""One file for each sample."""

import numpy as np
import pandas as pd
import pytest

from eigenpath.errors import InputError
from eigenpath.readers import read_experiment

COUNTS = {"KO_1": (3, 4), "WT_1": (1, 2), "WT_2": (5, 6)}
TOOLS = {
    "{}.htseq.txt": "x\t{0}\ny\t{1}\n__no_feature\t900\n",
    "{}_ReadsPerGene.out.tab": "N_unmapped\t9\t9\t9\nx\t{0}\t0\t{0}\ny\t{1}\t1\t0\n",
    "{}.txt": "# Program\nGeneid\tChr\tLength\tin.bam\nx\tI\t900\t{0}\ny\tII\t80\t{1}\n",
    "{}.genes.results": "gene_id\tlength\texpected_count\tTPM\nx\t90\t{0}\t0.5\ny\t80\t{1}\t0.7\n",
    "{}/quant.sf": "Name\tLength\tTPM\tNumReads\ny\t80\t0.7\t{1}\nx\t90\t0.5\t{0}\n",
}


def write(folder, pattern):
    paths = [folder / pattern.format(sample) for sample in COUNTS]
    for path, counts in zip(paths, COUNTS.values(), strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_text(TOOLS[pattern].format(*counts))
    return paths


@pytest.mark.parametrize("pattern", TOOLS)
def test_each_tools_files(tmp_path, pattern):
    values = read_experiment(write(tmp_path, pattern)).values
    pd.testing.assert_frame_equal(
        values.sort_index(), pd.DataFrame(COUNTS, ["x", "y"], dtype=float)
    )


def test_a_folder_that_also_holds_the_sheet(tmp_path, file):
    write(tmp_path, "{}.htseq.txt")
    sheet = file("sample,group\nWT_1,wt\nWT_2,wt\nKO_1,ko\n", "samples.csv")
    assert read_experiment(tmp_path, sheet).samples["group"].tolist() == ["ko", "wt", "wt"]


def test_ids_are_joined_by_name(file):
    experiment = read_experiment([file("x\t1\ny\t2\n", "a.txt"), file("z\t5\nx\t3\n", "b.txt")])
    np.testing.assert_array_equal(
        experiment.values.loc[[*"xyz"]], [[1, 3], [2, np.nan], [np.nan, 5]]
    )
    assert "count as missing" in experiment.notes[1]


@pytest.mark.parametrize(
    ("other", "message"),
    [("id\ts\tu\nx\t1\t2\n", "not one sample's file"), ("id\tNumReads\nx\t1\n", "not of one kind")],
)
def test_files_that_do_not_belong(file, other, message):
    with pytest.raises(InputError, match=message):
        read_experiment([file("x\t1\ny\t2\n", "a.txt"), file(other, "b.txt")])


def test_one_file_alone_asks_for_the_rest(tmp_path):
    sheet = pd.Series(["ko", "wt", "wt"], list(COUNTS))
    for pattern in ("{}.genes.results", "{}_ReadsPerGene.out.tab"):
        with pytest.raises(InputError, match="give all the files"):
            read_experiment(write(tmp_path, pattern)[0], sheet)
