from dataclasses import fields

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from core.neat.genome import HEAD, LINK, NODE, Genomes
from core.recording.genes import Genes
from core.recording.layout import MOMENTS, SETUP
from core.recording.plain import conformed, pack, unpack
from tests.recording.helpers import plain

ARRAYS = arrays(st.sampled_from(["u1", "i2", "u8", "f8", "?"]), array_shapes(min_side=0))
LEAVES = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text('aé"$\0')
    | st.binary()
    | ARRAYS
)


@given(st.lists(LEAVES | st.lists(LEAVES, max_size=3), max_size=4))
def test_plain_data_comes_back(data):
    assert plain(unpack(pack({"data": data}))["data"]) == plain(data)


def test_stored_records_are_read_by_the_names_of_their_fields():
    old = np.array([(7, 0.5, [1, 2])], [("gone", "i4"), ("weight", "f4"), ("counts", "i2", 2)])
    today = np.dtype([("counts", "i8", 3), ("new", "i4"), ("weight", "f8")])
    (row,) = conformed(unpack(pack(old)), today)
    assert (row["counts"].tolist(), row["new"], row["weight"]) == ([1, 2, 0], 0, 0.5)


def population(genomes):
    heads = np.zeros(len(genomes), HEAD)
    for head, (own, parent, weights) in zip(heads, genomes, strict=True):
        head["id"], head["parent"], head["nodes"], head["links"] = own, parent, 1, len(weights)
    links = np.zeros(heads["links"].sum(), LINK)
    links["weight"] = [weight for _, _, weights in genomes for weight in weights]
    return Genomes(heads, np.zeros(len(heads), NODE), links)


WEIGHTS = st.lists(st.sampled_from([0.0, -0.0, 1.5, np.nan]), max_size=5)
GENOMES = st.lists(st.tuples(st.integers(0, 6), st.integers(-1, 6), WEIGHTS), max_size=5)


@given(st.lists(st.none() | GENOMES.map(population), max_size=6))
def test_genomes_come_back_whatever_their_ancestry(populations):
    cell = Genes().read(unpack(pack(Genes().write(populations, None))), None)
    assert plain([cell(row) for row in range(len(populations))]) == plain(populations)


def test_only_what_differs_from_the_parent_is_stored():
    parents = population([(1, -1, [1, 2, 3]), (2, -1, [4, 5, 6])])
    children = population([(3, 1, [1, 9, 3, 8]), (2, -1, [4, 5, 6])])
    stored = Genes().write([parents, children], None)
    assert stored["links"]["genes"]["weight"].tolist() == [1, 2, 3, 4, 5, 6, 9, 8]


def test_every_field_of_every_record_has_a_column():
    for table in (MOMENTS | SETUP).values():
        stored = {table.fields.get(column, column) for column in table.columns}
        assert stored == {field.name for field in fields(table.record)}, "add it to layout.py"
