"""Trinity R.P.S. and its Sudden Death form."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from referee.language import N_
from referee.rules.duel import duel, point_to_winner
from referee.rules.game import Game, Outcome, Standing, Throws, do

TRACK_END = 3  # scores run from minus this to this


def _three_way(throws: Throws) -> tuple[str, str]:
    """The call for three throws, and the lone player if there is one."""
    counts = Counter(throws.values())
    if len(counts) != 2:
        return ("trinity" if len(counts) == 1 else "natural"), ""
    (pair, _), (single, _) = counts.most_common()
    lone = next(player for player, figure in throws.items() if figure is single)
    return ("hero" if single.beats(pair) else "killer"), lone


def _again(call: str, standing: Standing) -> Outcome:
    why = "Trinity! All alike" if call == "trinity" else "Natural! All different"
    return Outcome(call, f"{why}: throw again", standing)


def _playing_off(standing: Standing) -> bool:
    return any(standing.scores[player] >= TRACK_END for player in standing.in_play)


def _last_one_wins(standing: Standing) -> Standing:
    return replace(standing, winners=standing.in_play) if len(standing.in_play) == 1 else standing


def _lose_point(standing: Standing, *players: str) -> Standing:
    after = standing.add(-1, *players)
    return _last_one_wins(after.without(*(p for p in players if after.scores[p] <= -TRACK_END)))


class _ThreeWay(Game):
    min_players = max_players = 3
    fixed_target = True

    def default_target(self, players: int) -> int:
        return TRACK_END


class Trinity(_ThreeWay):
    name = "trinity"
    title = N_("Trinity")
    summary = (
        N_("Beat both others, and gain 1"),
        N_("Lose to both, and lose 1"),
        N_("First to 3 wins, and −3 is out"),
    )

    def play(self, standing: Standing, throws: Throws) -> Outcome:
        if _playing_off(standing):
            return self._play_off(standing, throws)
        if len(throws) == 2:
            return point_to_winner(standing, throws)
        call, lone = _three_way(throws)
        if call == "hero":
            return Outcome(call, f"Hero! {lone} gains 1", standing.add(1, lone).settled())
        if call == "killer":
            after = _lose_point(standing, lone)
            out = "" if lone in after.in_play else " and is out"
            return Outcome(call, f"Killer! {lone} is the Victim{out}", after)
        if call == "natural" and not standing.declared:
            words = "Declaration! Everyone now stands for this figure"
            return Outcome("declaration", words, replace(standing, declared=throws))
        return self._declared_gain(call, standing, throws)

    def _declared_gain(self, call: str, standing: Standing, throws: Throws) -> Outcome:
        gainers = [p for p, figure in throws.items() if standing.declared.get(p) is figure]
        words = f"{call.title()}! " + (f"{do(gainers, 'gain')} 1" if gainers else "No points")
        after = standing.add(1, *gainers).settled()
        level = tuple(p for p in after.in_play if after.scores[p] >= TRACK_END)
        if len(level) > 1:
            return Outcome(call, f"{words}: play-off", replace(after, in_play=level))
        return Outcome(call, words, after)

    def _play_off(self, standing: Standing, throws: Throws) -> Outcome:
        if len(throws) == 2:
            winner, words = duel(throws)
            if winner is None:
                return Outcome("tie", words, standing)
            won = replace(standing, winners=(winner,))
            return Outcome("win", f"{words}! {winner} takes the play-off", won)
        call, lone = _three_way(throws)
        if call == "hero":
            won = replace(standing, winners=(lone,))
            return Outcome(call, f"Hero! {lone} takes the play-off", won)
        if call == "killer":
            words = f"Killer! {lone} is the Victim and is out"
            return Outcome(call, words, standing.without(lone))
        return _again(call, standing)

    def forfeit(self, standing: Standing, offenders: Sequence[str], throws: Throws) -> Standing:
        if _playing_off(standing):
            return _last_one_wins(standing.without(*offenders))
        if len(standing.in_play) == 2:
            return super().forfeit(standing, offenders, throws)
        return _lose_point(standing, *offenders)


class SuddenDeath(_ThreeWay):
    name = "sudden-death"
    title = N_("Sudden Death")
    summary = (
        N_("Beat both others: you advance"),
        N_("Beaten by both: you are out"),
        N_("Two of three go through"),
    )

    def play(self, standing: Standing, throws: Throws) -> Outcome:
        if len(throws) == 2:
            winner, words = duel(throws)
            if winner is None:
                return Outcome("tie", words, standing)
            return Outcome("win", f"{words}! {winner} advances", _advance(standing, winner))
        call, lone = _three_way(throws)
        if call == "hero":
            return Outcome(call, f"Hero! {lone} advances", _advance(standing, lone))
        if call == "killer":
            return Outcome(call, f"Killer! {lone} is the Victim", _knock_out(standing, lone))
        return _again(call, standing)

    def forfeit(self, standing: Standing, offenders: Sequence[str], throws: Throws) -> Standing:
        return _advance(standing, *throws)

    def leave(self, standing: Standing, player: str) -> Standing:
        return _knock_out(standing, player)


def _advance(standing: Standing, *players: str) -> Standing:
    advanced = (*standing.advanced, *players)
    winners = advanced if len(advanced) == 2 else ()
    return replace(standing.without(*players), advanced=advanced, winners=winners)


def _knock_out(standing: Standing, player: str) -> Standing:
    after = standing.without(player)
    return _advance(after, *after.in_play)
