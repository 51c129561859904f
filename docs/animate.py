"""Makes the README's animation from a demo match: `uv run python docs/animate.py`."""

from contextlib import suppress
from pathlib import Path

from PIL import Image

from referee import Match
from referee.channel import Closed, ViewChannel
from referee.screen.scenes import rendered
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

FPS, SEED = 15, 1
match, channel = Match("ahyoheek", ["Sam", "Julie", "Abe", "Kim"], target=2), ViewChannel()
scene, screens = Scene(4, seed=SEED), []
buffer = FrameBuffer(scene.frames(9.4, FPS))
buffer.taps.append(lambda frame: screens.append(rendered(channel.view, frame, (720, 405))))
cast = Cast(dict(zip(match.players, scene.actors, strict=True)), match.game.figures, SEED)
with Reader() as reader, suppress(Closed):
    round_reader = RoundReader(Tracker(reader, buffer), seats_for(Layout(), match.players))
    sessions = Sessions(FrameClock(buffer), channel, Policy(), [cast])
    sessions.run(MatchLog(match), CameraRounds(round_reader), sessions.policy)
pictures = [Image.fromarray(screen[..., ::-1]) for screen in screens[FPS // 2 :]]
palette = pictures[3 * FPS].quantize(255)
first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
path = Path(__file__).with_name("demo.gif")
first.save(path, save_all=True, append_images=rest, duration=1000 // FPS, loop=0)
