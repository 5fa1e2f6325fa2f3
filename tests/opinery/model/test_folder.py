import pytest

from opinery.base.errors import OpineryError
from opinery.model.folder import Model


def test_a_saved_model_loads_the_same(tmp_path):
    Model.shipped().save(tmp_path)
    (tmp_path / ".DS_Store").write_bytes(b"")
    assert Model.load(tmp_path).digest == Model.shipped().digest


def test_text_files_read_the_same_as_people_save_them():
    model = Model({"list.tsv": "\ufeff# note\r\n  Fabric   Softener\t0.5 # why\r\n\r\n".encode()})
    assert model.numbers("list.tsv") == {"fabric softener": 0.5}


@pytest.mark.parametrize("line", ["great", "great 0,5", "great nan", "0.5"])
def test_a_bad_line_is_named(line):
    with pytest.raises(OpineryError, match="line 2 of the model's list"):
        Model({"list.tsv": f"fine 1\n{line}".encode()}).numbers("list.tsv")


def test_a_newer_format_is_refused():
    with pytest.raises(OpineryError, match="format 99"):
        assert Model({"model.json": b'{"format": 99, "new": true}'}).settings
