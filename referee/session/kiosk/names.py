"""Playful names for guests."""

import random
from collections.abc import Collection

_KINDS = (
    "Brave Cosmic Dizzy Fancy Funky Jolly Lucky Mighty Nimble Plucky Sly Sneaky Turbo Witty Zesty"
)
_CREATURES = (
    "Badger Crab Dodo Gecko Koala Llama Moose Newt Otter Panda Puffin Sloth Walrus Yak Yeti"
)


def playful_name(taken: Collection[str], rng: random.Random) -> str:
    names = [f"{kind} {creature}" for kind in _KINDS.split() for creature in _CREATURES.split()]
    lap = 1
    while not (
        free := [n for n in (f"{n} {lap}" if lap > 1 else n for n in names) if n not in taken]
    ):
        lap += 1
    return rng.choice(free)
