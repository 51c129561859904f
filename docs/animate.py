"""Makes the README's animation from a demo match: `uv run python docs/animate.py`."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image

from referee import Match
from referee.channel import Closed, ViewChannel
from referee.screen.scenes import off_screen, rendered
from referee.session.clock import FrameClock
from referee.session.log import MatchLog
from referee.session.policy import Policy
from referee.session.reading import CameraRounds
from referee.session.sessions import Sessions
from referee.synthetic.cast import Cast
from referee.synthetic.scene import Scene
from referee.tracking.layouts import Layout
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.vision.reader import Reader

FPS, SEED, CHEER = 15, 19, 2.5  # a match of two rounds, and the seconds of its podium
match, channel = Match("ahyoheek", ["Sam", "Julie", "Abe", "Kim"], target=2), ViewChannel()
scene, canvas, screens = Scene(4, seed=SEED), off_screen((800, 450)), []
buffer = FrameBuffer(scene.frames(fps=FPS))
buffer.taps.append(lambda frame: screens.append(rendered(channel.view, frame, canvas)))
cast = Cast(dict(zip(match.players, scene.actors, strict=True)), match.game.figures, SEED)
with Reader() as reader, suppress(Closed):
    round_reader = RoundReader(Tracker(reader, buffer), seats_for(Layout(), match.players))
    sessions = Sessions(FrameClock(buffer), channel, Policy(linger=CHEER), [cast])
    sessions.run(MatchLog(match), CameraRounds(round_reader), sessions.policy)
pictures = [Image.fromarray(screen[..., ::-1]) for screen in screens[FPS // 2 :]]
palette = Image.fromarray(np.vstack(pictures[::FPS])).quantize(255, kmeans=1)
first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
path = Path(__file__).with_name("demo.gif")
first.save(path, save_all=True, append_images=rest, duration=1000 // FPS, loop=0)
