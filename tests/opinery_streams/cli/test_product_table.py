from opinery.base.rows import ProductRow
from opinery_streams.cli.product_table import print_products


def test_a_table_reads_in_words_fits_110_columns_and_keeps_text_as_text(capsys):
    name = "\x1b[2J" + "a very long name " * 4
    print_products([ProductRow("car", "fuel", name, -0.336, 165, 24, 39, -0.47, -0.23, "worse", 19.25, "mpg", 50)])
    lines = capsys.readouterr().out.splitlines()
    assert " ".join(lines[2].split()).endswith("worse -33.6% -47% to -23% 165 24 39 19.2 mpg (50)")
    assert lines[2].startswith("\\x1b[2J")
    assert max(map(len, lines)) <= 110
