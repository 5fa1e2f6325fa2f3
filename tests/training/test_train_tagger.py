import json

from click.testing import CliRunner

from opinery.model.folder import Model
from opinery.text.builtin.tagger import BuiltinTagger
from opinery.text.tags import Tag
from opinery.text.tokenizer import Tokenizer
from training.train_tagger import main


def test_training_is_repeatable_and_learns(tmp_path):
    texts = [f"It uses {n} {noun}. The {noun} are good." for n in range(40) for noun in ("pods", "filters", "bags")]
    file = tmp_path / "reviews.jsonl"
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    for out in "ab":
        options = ["--cache", tmp_path / "taught.npz", "--out", tmp_path / out, "--epochs", 60]
        assert CliRunner().invoke(main, list(map(str, [file, *options])), catch_exceptions=False).exit_code == 0
    assert all(file.read_bytes() == (tmp_path / "b" / file.name).read_bytes() for file in (tmp_path / "a").iterdir())
    model = Model({file.name: file.read_bytes() for file in (tmp_path / "a").iterdir()})
    tokens = BuiltinTagger(model)(Tokenizer()(["It uses 3 pods."]))
    assert tokens.tag[1:5].tolist() == [Tag.PRP, Tag.VBZ, Tag.CD, Tag.NNS]
