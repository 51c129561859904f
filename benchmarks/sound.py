"""The real mixer's output, captured by SDL's disk driver: the chant's timing, and the words.

python -m benchmarks.sound
uv run --with torch,transformers python -m benchmarks.sound --words
"""

import difflib
import itertools
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame

from benchmarks.report import table
from referee import Fault, Figure, Match
from referee.judging.countdown import Countdown
from referee.resources import resource_path
from referee.rules import record
from referee.rules.faults import FaultKind
from referee.screen.sound import synth
from referee.screen.sound.cues import cue_for
from referee.screen.sound.lines import LINES
from referee.screen.sound.player import Sound
from referee.screen.sound.synth import RATE
from referee.screen.sound.voice import recordings_in
from referee.session.log import MatchLog
from referee.views import MatchView, Phase, Places

_TEMPOS, _BEHIND = (0.25, 0.4, 0.6, 1.0, 2.0), 0.05  # seconds; the second, of the first look
_MARK = 15_000  # hertz: far above the voice
_LISTENER, _HEARD_RATE = "openai/whisper-small", 16_000


def view_of(match: Match, phase: Phase, **details: object) -> MatchView:
    shown, count = MatchLog(match).shown(), len(match.rounds)
    return MatchView(match.game, match.standing, phase, 0, count, Places(), shown, **details)


def captured(play: Callable[[Sound], None]) -> np.ndarray:
    with tempfile.TemporaryDirectory() as work:
        path = Path(work) / "sound.raw"
        os.environ.update(SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(path))
        sound = Sound(device=True, muted=False)
        sound.use_voice([recordings_in(resource_path("models", "voice"))])
        play(sound)
        while pygame.mixer.get_busy():
            time.sleep(0.05)
        pygame.mixer.quit()
        return np.fromfile(path, np.int16) / 2**15


def errors(match: Match, tempo: float) -> list[float]:
    """Seconds from each beat to the steepest rise of its word's vowels.

    The capture has no clock, so a tone that is played at a known moment stands for one.
    """
    countdown = Countdown(0, tempo, match.game.chant)

    def play(sound: Sound) -> None:
        sound.use_voice([recordings_in(resource_path("models", "voice"))], tempo)
        tone = 3000 * np.sin(2 * np.pi * _MARK * synth.times(0.02))
        mark = pygame.mixer.Sound(tone.astype(np.int16).tobytes())
        sound.follow(view_of(match, Phase.COUNTDOWN, countdown=countdown), _BEHIND)
        mark.play()

    samples = captured(play)
    zero = np.argmax(np.abs(synth.band(samples, 0.9 * _MARK, 1.1 * _MARK)) > 0.02) / RATE - _BEHIND
    window = np.hanning(RATE // 25)
    rise = np.diff(np.convolve(np.abs(synth.band(samples, 400, 1600)), window, "same"))
    reach, found = min(tempo / 2, 0.2), []
    for beat in countdown.beats:
        start, end = (round((zero + beat + side * reach) * RATE) for side in (-1, 1))
        found.append(np.argmax(rise[start:end]) / RATE - reach)
    return found


def calls() -> Iterator[MatchView]:
    """Every clash, every call of Trinity, every fault and every winner, in changing colours."""
    colours = itertools.cycle(range(8))
    rounds = [("rpsls", pair) for pair in itertools.combinations(Figure, 2)]
    rounds += [("trinity", throws.split()) for throws in ("paper rock rock", "rock paper paper")]
    rounds += [("trinity", throws.split()) for throws in ("rock rock rock", "rock paper scissors")]
    rounds += [("sudden-death", ["paper", "rock", "rock"]), ("rpsls", ["rock", "rock"])]
    rounds += [("ahyoheek", ["rock", "rock", "paper", last]) for last in ("spock", "paper", "rock")]
    for n, (game, throws) in enumerate(rounds):
        match = Match(game, len(throws), target=3 - (game == "rpsls" and n % 3 == 0))
        match.play(throws)
        yield view_of(match, Phase.RESULT, colours=dict(zip(match.players, colours, strict=False)))
    for kind in [*FaultKind] * 2:
        match = Match("classic", 2)
        throws = dict.fromkeys(match.players, Figure.ROCK)
        record.append(match, record.judged(match, throws, [Fault("Player 1", kind)]))
        yield view_of(match, Phase.RESULT, colours={"Player 1": next(colours)})
    for colour in range(8):
        won = view_of(Match(), Phase.WON, colours={"Player 1": colour})
        yield replace(won, standing=replace(won.standing, winners=("Player 1",)))
    for match in (Match("classic"), Match("ahyoheek")):
        yield view_of(match, Phase.COUNTDOWN, countdown=Countdown(0, 0.6, match.game.chant))


def words_in(text: str) -> list[str]:
    return re.findall(r"[a-z']+", text.lower().replace("2", " two ").replace("1", " one "))


def listen() -> None:
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    processor = WhisperProcessor.from_pretrained(_LISTENER)
    listener = WhisperForConditionalGeneration.from_pretrained(_LISTENER)
    counts = np.zeros(4, int)
    for view in calls():
        keys = view.countdown.chant if view.countdown else cue_for(view, 0).lines
        samples = synth.band(captured(lambda sound, view=view: sound.follow(view, 0)), 1, 7000)
        times = np.arange(0, len(samples), RATE / _HEARD_RATE)
        audio = np.interp(times, np.arange(len(samples)), samples)
        given = processor(audio, sampling_rate=_HEARD_RATE, return_tensors="pt").input_features
        tokens = listener.generate(given, language="en", max_new_tokens=24)
        text = processor.batch_decode(tokens, skip_special_tokens=True)[0]
        said, heard = words_in(" ".join(LINES[key] for key in keys)), words_in(text)
        blocks = difflib.SequenceMatcher(None, said, heard).get_matching_blocks()
        counts += 1, said == heard, len(said), sum(block.size for block in blocks)
        if said != heard:
            print(f"{' '.join(said)}: heard as {text.strip()}", file=sys.stderr)
    table(("calls", "heard word for word", "words", "heard"), [counts])


def main() -> None:
    if "--words" in sys.argv:
        listen()
        return
    rows = []
    for tempo in _TEMPOS:
        found = 1000 * np.array(
            [*errors(Match("classic"), tempo), *errors(Match("ahyoheek"), tempo)]
        )
        rows.append((tempo, f"{np.median(found):+.0f}", f"{np.abs(found).max():.0f}"))
    table(("seconds a beat", "median error, ms", "worst, ms"), rows)


if __name__ == "__main__":
    main()
