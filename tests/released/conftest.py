import shlex
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def run(cli, duel_video, unhurried):
    shutil.copy(duel_video, "duel.mp4")
    Path("own.toml").write_text("tempo = 0.6\n")
    Path("throws.csv").write_text("Sam,Julie\nrock,paper\n")
    Path("heats.csv").write_text("Sam,Julie,Abe\ns,r,r\nr,s\n")

    def run(line, *written):
        ran = cli(*shlex.split(line))
        assert ran.status == 0, ran.err
        assert all(Path(name).stat().st_size for name in written)
        return ran

    return run
