"""Makes the voice's recordings with Piper's en_US-ljspeech-medium.

uv run --with piper-tts,soundfile,torch,transformers python -m models.speak [KEY ...]

The voice slurs short lines now and then, so each is spoken several times, and the take that a
speech recogniser finds clearest is kept. Both models are downloaded.
"""

import itertools
import re
import sys

import numpy as np
import onnxruntime
import soundfile
import torch
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

from referee.resources import resource_path
from referee.screen.sound.lines import CHANTED, COLOURS, LINES

_VOICE = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
_LISTENER, _HEARD_RATE = "facebook/wav2vec2-base-960h", 16_000
_LENGTHS, _NOISES, _ENDS = (1.0, 1.15, 1.3), (0.5, 0.8), "!."
_SCISSORS = "[Ss]cissors", "sizzers"  # as it is spelt, the voice gives it no z
_CLEAR = 0.08  # the recogniser's loss a letter, under which no more takes are needed
_HASTE = 0.3  # loss that a second is worth: a call must fit between two rounds
_SILENT, _MARGIN = 0.01, 0.03  # of the peak, and seconds that are kept on either side
_LOUDNESS = 0.16  # root mean square


class Studio:
    def __init__(self) -> None:
        hf_hub_download(_VOICE[0], f"{_VOICE[1]}.json")
        self._voice = PiperVoice.load(hf_hub_download(*_VOICE))
        self.rate = self._voice.config.sample_rate
        self._processor = Wav2Vec2Processor.from_pretrained(_LISTENER)
        self._listener = Wav2Vec2ForCTC.from_pretrained(_LISTENER, ctc_loss_reduction="mean")

    def best_take(self, key: str) -> tuple[np.ndarray, float]:
        takes, tries = [], 6 if key in (*CHANTED, *COLOURS) else 2
        for _, end, noise, length in itertools.product(range(tries), _ENDS, _NOISES, _LENGTHS):
            config = SynthesisConfig(length_scale=length, noise_scale=noise, noise_w_scale=0.4)
            samples = self._take(re.sub("!$", end, re.sub(*_SCISSORS, LINES[key])), config)
            takes.append((samples, self._loss(samples, LINES[key])))
            if takes[-1][1] < _CLEAR and key not in CHANTED:
                break
        return min(takes, key=lambda take: take[1] + _HASTE * len(take[0]) / self.rate)

    def _take(self, text: str, config: SynthesisConfig) -> np.ndarray:
        samples = np.concatenate(
            [c.audio_float_array for c in self._voice.synthesize(text, config)]
        )
        loud = np.flatnonzero(np.abs(samples) > _SILENT * np.abs(samples).max())
        margin = round(_MARGIN * self.rate)
        samples = samples[max(loud[0] - margin, 0) : loud[-1] + margin]
        return np.tanh(samples * _LOUDNESS / np.sqrt(np.mean(samples**2)))

    def _loss(self, samples: np.ndarray, text: str) -> float:
        padded = np.pad(samples, self.rate // 5)
        times = np.arange(0, len(padded), self.rate / _HEARD_RATE)
        heard = np.interp(times, np.arange(len(padded)), padded)
        letters = re.sub(r"[^A-Z' ]", "", text.upper()) + "|"  # it ends every word with that
        given = self._processor(
            audio=heard, text=letters, sampling_rate=_HEARD_RATE, return_tensors="pt"
        )
        with torch.no_grad():
            return float(self._listener(given.input_values, labels=given.labels).loss)


def main() -> None:
    onnxruntime.set_seed(0)
    studio, folder = Studio(), resource_path("models", "voice")
    folder.mkdir(exist_ok=True)
    for key in sys.argv[1:] or LINES:
        samples, loss = studio.best_take(key)
        soundfile.write(folder / f"{key}.ogg", samples, studio.rate)
        print(f"{key}: {len(samples) / studio.rate:.2f} s, loss {loss:.2f}", flush=True)


if __name__ == "__main__":
    main()
