"""Playful names for guests, which differ at a glance."""

import itertools
import random
from collections.abc import Collection, Sequence

from referee.language import _

_RECENT = 16  # names whose words are not used again if that can be helped: their owners may return


def are_alike(one: str, other: str) -> bool:
    """From across a room, a name is the first letter of its first word and of its last."""
    ours, theirs = one.casefold().split(), other.casefold().split()
    return any(ours[n][0] == theirs[n][0] for n in (0, -1)) or bool({*ours} & {*theirs})


def playful_name(known: Sequence[str], beside: Collection[str], rng: random.Random) -> str:
    """None of the `known`, which come the latest first, and unlike those `beside` it."""
    # Translators: any words will do. Give each another first letter, and let all fit together.
    kinds = _(
        "Atomic Brave Cosmic Dizzy Epic Funky Groovy Happy Jolly Lucky Mighty Nimble Plucky "
        "Quirky Rowdy Sneaky Turbo Velvet Witty Zesty"
    )
    creatures = _(
        "Alpaca Badger Crab Dodo Emu Ferret Gecko Hippo Iguana Koala Llama Moose Newt Otter Panda "
        "Raven Sloth Toucan Walrus Yak"
    )
    pairs = itertools.product(kinds.split(), creatures.split())
    names = [_("{kind} {creature}", kind=kind, creature=creature) for kind, creature in pairs]
    taken, recent = {*known, *beside}, {word for name in known[:_RECENT] for word in name.split()}

    def cost(name: str) -> tuple[int, bool, int, float]:
        clashes = sum(are_alike(name, other) for other in beside)
        return clashes, name in taken, len(recent.intersection(name.split())), rng.random()

    best = min(names, key=cost, default="Guest")
    numbered = (f"{best} {lap}" for lap in itertools.count(2))
    return next(name for name in itertools.chain([best], numbered) if name not in taken)
