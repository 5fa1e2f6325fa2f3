import json

import pytest

from opinery.base.errors import OpineryError
from opinery.learning.fit import fit
from opinery.model.folder import FORMAT, METHODS, SETTINGS_FILE, Model
from opinery.reviews.synonyms import own_synonyms, read_synonyms

OWN = {"seeds.txt": b"moonshine\n", "features.txt": b"", "lexicon.tsv": b"peachy 1\n"}


def own_model(format_, method="default"):
    settings = {"format": format_, "method": method, "tagger": "builtin", "combine": "strongest"}
    return Model(OWN | {SETTINGS_FILE: json.dumps(settings).encode()})


@pytest.mark.parametrize("method", METHODS)
def test_format_1_keeps_its_files_and_gains_the_shipped_ones_of_its_method(method):
    shipped, old = Model.shipped(method), own_model(1, method)
    assert shipped.settings.format == FORMAT
    old = Model({**old.files, "synonyms.txt": b"ink: toner"})
    wanted = {name: content for name, content in {**shipped.files, **old.files}.items() if name != SETTINGS_FILE}
    assert {name: old.content(name) for name in wanted} == wanted

    written = fit(old)
    assert written.files == wanted | {SETTINGS_FILE: written.files[SETTINGS_FILE]}
    assert written.settings == own_model(FORMAT, method).with_settings(parts=shipped.parts).settings
    assert old.parts == shipped.parts != {}


def test_format_1_keeps_its_digest(tmp_path):
    own_model(1).save(tmp_path)
    (tmp_path / "README.md").write_text("0.1.0 did not read this.")
    loaded = Model.load(tmp_path)
    assert loaded.numbers("verbs.tsv")
    assert loaded.digest == Model(loaded.files).digest == "70abd1f86015"  # as 0.1.0 names these files


def test_synonyms_that_a_user_deleted_stay_away():
    assert own_synonyms(own_model(1)) == own_synonyms(fit(own_model(1))) == {}


def test_format_1_gains_the_names_of_resources():
    assert read_synonyms(own_model(1))["gas"] == "fuel"


def test_a_file_that_todays_format_lacks_is_named():
    with pytest.raises(OpineryError, match="the model has no verbs"):
        own_model(FORMAT).content("verbs.tsv")
