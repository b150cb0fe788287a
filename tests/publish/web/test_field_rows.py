from turbo.compare import diff
from turbo.compare.diff import Version
from turbo.model.pages import Unit
from turbo.publish.web import field_rows, reading


def blocks(old, new):
    versions = (Version("".join(f"- {line}\n" for line in lines), (), "fields") for lines in (old, new))
    return field_rows.blocks_of(diff.edits_between(*versions, field_rows.MARGIN), {"": "id"})


def rows(count, columns, edited=None):
    cells = {"name": "Tea {}"} | {f"c{column:02}": "0" for column in range(columns)}
    return [
        f"[{row:05}].{column}: {1 if (row, column) == edited else value.format(row)}"
        for row in range(count)
        for column, value in sorted(cells.items())
    ]


def test_a_row_of_a_huge_table_is_whole_and_leads_with_its_name_and_its_change():
    found = blocks(rows(4000, 8), rows(4000, 8, edited=(2000, "c05")))
    (changed,) = (block for block in found if block.kind == "changed")
    assert (changed.place.header[:3], changed.new[:3]) == (("id", "name", "c05"), ("02000", "Tea 2000", "1"))
    assert len(found) < 50
    assert all(all(block.new) for block in found)


def test_an_element_with_too_many_fields_for_a_row_stands_under_its_name():
    (changed,) = (block for block in blocks(rows(2, 60), rows(2, 60, edited=(1, "c05"))) if block.kind == "changed")
    assert (changed.place.trail, changed.old, changed.new) == (("[00001]", "Tea 1"), ("c05", "0"), ("c05", "1"))


def test_the_parts_of_a_version_cut_no_row():
    version = Version("", [Unit(*line.split(": ")) for line in rows(5, 2)], "fields")
    first = reading.part_of(version, 0, 4)
    rest = reading.part_of(version, first.following)
    assert [row for part in (first, rest) for row in part.tables[0].rows] == [
        [f"0000{row}", f"Tea {row}", "0", "0"] for row in range(5)
    ]
