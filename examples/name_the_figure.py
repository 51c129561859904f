"""Name the figures in a photo: python examples/name_the_figure.py PHOTO"""

import sys

import referee

for hand in referee.classify(sys.argv[1]):
    print(hand.figure or "no figure", f"{hand.confidence:.0%}", hand.box)
