import subprocess
import sys

import pytest

from opinery.base.errors import OpineryError
from opinery_streams.downloads.pipeline import ensure_spacy_pipeline

SCRIPT = """
import sys
from opinery_streams.downloads.pipeline import ensure_spacy_pipeline
ensure_spacy_pipeline("en_core_web_sm", lambda line: None)
print(sorted({"spacy", "rattler"} & set(sys.modules)))
import spacy
print(spacy.load("en_core_web_sm")("It uses ink")[1].lemma_)
"""


def test_the_stock_pipeline_becomes_loadable_with_no_heavy_import():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).split() == ["[]", "use"]


def test_a_folder_needs_no_download(tmp_path, empty_cache):
    ensure_spacy_pipeline(str(tmp_path), print)
    assert not empty_cache.exists()


@pytest.mark.parametrize("name", ["xx_missing_sm", "no/such/folder", ""])
def test_any_other_pipeline_is_the_users_to_install(name):
    with pytest.raises(OpineryError, match="spacy download"):
        ensure_spacy_pipeline(name, print)
