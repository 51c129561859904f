"""Drive something by gesture: python examples/volume_knob.py VIDEO

Paper turns it up, rock turns it down, and scissors mute it. For a camera, give `referee.hands`
your own frames, or read the lines of `referee mirror --headless --events -`.
"""

import sys

import referee

HOLD = 0.4  # seconds
STEPS = {"paper": 10, "rock": -10, "scissors": -100}

volume, held, heeded = 50, {}, set()
for seconds, hands in referee.hands(sys.argv[1], figures=3):
    for hand in hands:
        if held.get(hand.id, (None,))[0] != hand.figure:
            held[hand.id] = hand.figure, seconds
        figure, since = held.get(hand.id, (None, seconds))
        if figure and seconds - since >= HOLD and (hand.id, since) not in heeded:
            heeded.add((hand.id, since))
            volume = min(max(volume + STEPS[figure], 0), 100)
            print(f"{seconds:.1f} s: hand {hand.id} shows {figure}, volume {volume}")
