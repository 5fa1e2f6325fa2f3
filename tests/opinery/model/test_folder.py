import pytest

from opinery.base.errors import OpineryError
from opinery.model.folder import MAX_MEGABYTES, Model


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


def test_unknown_files_and_subfolders_are_kept_but_not_hidden_ones(tmp_path):
    model = Model.shipped().with_files({"NOTES": b"mine", "languages/es/weights.bin": b"\0"})
    model.with_files({".git/HEAD": b"main"}).save(tmp_path)
    assert Model.load(tmp_path) == model


def test_a_folder_past_the_size_limit_is_refused(tmp_path):
    Model.shipped().save(tmp_path)
    with (tmp_path / "reviews.csv").open("wb") as file:
        file.truncate(MAX_MEGABYTES * 1_000_000)
    with pytest.raises(OpineryError, match=f"over {MAX_MEGABYTES} MB"):
        Model.load(tmp_path)
