import msgspec
from click.testing import CliRunner

from tests.support.command import write_lines
from tests.support.rated import rated_site
from training.train_quality import main


def test_training_is_repeatable_and_learns(tmp_path):
    comments, ratings = rated_site(200)
    (tmp_path / "ratings.csv").write_text("photo,rating\n" + "".join(f"{p},{r}\n" for p, r in ratings.items()))
    files = [write_lines(tmp_path / f"{half}.jsonl", msgspec.to_builtins(comments[half::2])) for half in (0, 1)]

    def train(*options):
        arguments = [*files, "--ratings", tmp_path / "ratings.csv", "--out", tmp_path, *options]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout

    train()
    first = (tmp_path / "quality.npy").read_bytes()
    train()
    assert (tmp_path / "quality.npy").read_bytes() == first
    assert all(float(figure) > 0.5 for figure in train("--measure").splitlines()[2].split()[-2:])
