import json

import pytest
from toys import network_of

import eigenpath as ep
from eigenpath.loader.drawing import Arrow, Box, Drawing, Line, Relation

MAP = """<pathway name="path:toy00010" org="toy" number="00010" title="First">
<entry id="1" name="toy:a toy:b" type="gene" reaction="rn:R1">
  <graphics name="A, ALPHA..." type="rectangle" x="50" y="20" width="46" height="17"/></entry>
<entry id="2" name="cpd:C1" type="compound">
  <graphics name="C1" type="circle" x="10" y="20" width="8" height="8"/></entry>
<entry id="3" name="cpd:C2" type="compound">
  <graphics name="C2" type="circle" x="900" y="20" width="8" height="8"/></entry>
<entry id="4" name="cpd:C2" type="compound">
  <graphics name="C2" type="circle" x="90" y="20" width="8" height="8"/></entry>
<entry id="5" name="path:toy00020" type="map">
  <graphics name="Second" type="roundrectangle" x="90" y="80" width="60" height="25"/></entry>
<entry id="6" name="ko:K1" type="ortholog" reaction="rn:R2">
  <graphics type="line" coords="1,2,3,4"/></entry>
<entry id="7" name="toy:c" type="gene"><graphics x="left" y="nan"/></entry>
<relation entry1="1" entry2="5" type="maplink"><subtype name="compound" value="4"/></relation>
<reaction id="1" name="rn:R1" type="reversible">
  <substrate id="2" name="cpd:C1"/><product id="3" name="cpd:C2"/></reaction>
</pathway>"""


def test_a_map_keeps_its_coordinates(tmp_path):
    drawing = network_of(tmp_path, MAP).drawings["toy00010"]
    assert drawing.boxes[0] == Box(
        "gene", ["a", "b"], ["R1"], "A, ALPHA...", "rectangle", 50, 20, 46, 17
    )
    assert [box.kind for box in drawing.boxes[1:]] == ["compound"] * 3 + ["map"]
    assert drawing.lines == [Line("absent", ["K1"], ["R2"], [[1, 2], [3, 4]])]
    assert drawing.arrows == [Arrow(["R1"], True, [0], [1], [2])]
    assert drawing.relations == [Relation(3, 4, ["maplink"])]
    assert Drawing.from_json(json.loads(json.dumps(drawing))) == drawing


def test_an_old_reaction_with_no_ids_takes_the_nearest_compounds(tmp_path):
    old = MAP
    for element, id in (("reaction", 1), ("substrate", 2), ("product", 3)):
        old = old.replace(f'<{element} id="{id}"', f"<{element}")
    assert network_of(tmp_path, old).drawings["toy00010"].arrows == [
        Arrow(["R1"], True, [0], [1], [3])
    ]


def test_coordinates_do_not_count_in_the_fingerprint(tmp_path):
    moved = network_of(tmp_path / "moved", MAP.replace('x="50"', 'x="60"'))
    assert moved.fingerprint == network_of(tmp_path / "first", MAP).fingerprint


def test_the_fingerprint_of_kegg_is_that_of_the_first_release(yeast):
    assert yeast.fingerprint == "36c905ad33f37d41a7a1587a1d96e4b635d1df82d7b127d01a87fe4ae7a0f28d"


@pytest.mark.parametrize("id", ["hsa00010", "hsa00190", "hsa01200", "hsa04010"])
def test_every_gene_of_a_real_map_is_drawn(shared, id):
    network = ep.read_kgml(shared / f"data/kegg/hsa-2026/{id}.kgml")
    drawing = network.drawings[id]
    shapes = [each for each in (*drawing.boxes, *drawing.lines) if each.kind == "gene"]
    assert {gene for each in shapes for gene in each.ids} == set(network.nodes["genes"])
