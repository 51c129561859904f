import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", OPENBLAS_NUM_THREADS="1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=80)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The data folder, so that no test touches the user's own."""
    monkeypatch.setenv("REFEREE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "data"


@pytest.fixture(scope="session")
def reader():
    from referee.vision.reader import Reader

    with Reader() as reader:
        yield reader


@pytest.fixture
def photos():
    if not (SHARED / "photos").is_dir():
        pytest.skip("the training photos are not beside the checkout")
    return SHARED / "photos"


@pytest.fixture
def unseen():
    folder = os.environ.get("REFEREE_UNSEEN")
    if not folder or not (SHARED / "clips.json").exists():
        pytest.skip("set REFEREE_UNSEEN to the folder of collected clips and photos")
    return Path(folder)


@pytest.fixture
def clips(unseen):
    from benchmarks.tiles import load_clips

    return lambda prefix: load_clips(unseen / "clips", SHARED / "clips.json", prefix)


@pytest.fixture
def portraits(unseen):
    from benchmarks.lineups import listed_photos

    return listed_photos(SHARED / "unseen.csv", unseen)


class Ran:
    def __init__(self, status, out, err):
        self.status, self.out, self.err = status, out, err

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refused(self, *words, status=2):
        lines = self.err.strip().splitlines()
        assert self.status == status, self.err
        assert 1 <= len(lines) <= 2, self.err
        assert all(word in self.err for word in words), self.err
        return True


@pytest.fixture
def cli(capsys):
    from referee.cli.main import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def duel_video(tmp_path_factory):
    """Paper and rock at 2 s, then Spock and scissors at 5.5 s."""
    from tests.scenes import save, scripted

    scene = scripted({2.0: "paper rock", 5.5: "spock scissors"}, size=(854, 480))
    return save(scene.frames(7), tmp_path_factory.mktemp("videos") / "duel.mp4")


@pytest.fixture
def unhurried(monkeypatch):
    """Files are read as fast as they are asked for, in place of real time."""
    from referee.video.buffer import FrameBuffer

    monkeypatch.setattr("referee.cli.sources.paced", lambda frames: frames)
    monkeypatch.setattr("referee.cli.live.LiveBuffer", FrameBuffer)
