"""The history for other programs and other people: as CSV, and as a results page."""

import base64
import csv
import io
from pathlib import Path

from referee.rules.bracket import Meeting
from referee.rules.figures import FIVE
from referee.rules.record import from_record
from referee.store.rows import SavedMatch
from referee.store.standings import Results

_COLUMNS = "match,started,game,round,status,call,player,throw,fault,score,won"
_CHAMPIONSHIP_COLUMNS = "championship,stage,champion"
_FORMULA_SIGNS = tuple("=+-@\t\r＝＋－＠")
_LISTED = 200  # matches on the page outside championships; the leaderboard counts them all
_SOUVENIRS = 24  # on the page, at about half a megabyte each


def _meeting(saved: SavedMatch) -> tuple[str, Meeting]:
    return saved.championship or "", frozenset(saved.record["players"])


def _heats(results: Results) -> dict[tuple[str, Meeting], tuple[int, str, str]]:
    """Each one's championship, stage and champion. A heat that was drawn out again is none."""
    heats = {}
    for number, each in enumerate(results.championships, 1):
        bracket = each.championship.bracket
        for stage in bracket.stages:
            for heat in stage.heats:
                heats[each.key, heat.meeting] = number, stage.title, _text(bracket.champion or "")
    return heats


def as_csv(results: Results) -> str:
    """One row for each throw."""
    heats, text = _heats(results), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(f"{_COLUMNS},{_CHAMPIONSHIP_COLUMNS}".split(","))
    for number, saved in enumerate(results.matches, 1):
        record = saved.record
        place = heats.get(_meeting(saved), ("",) * 3)
        for count, entry in enumerate(record["rounds"], 1):
            faults = {fault["player"]: fault["kind"] for fault in entry["faults"]}
            about = number, record["started"], record["game"], count, entry["status"], entry["call"]
            for player, throw in entry["throws"].items():
                own = _text(player), throw, faults.get(player), entry["scores"][player]
                writer.writerow([*about, *own, int(player in record["winners"]), *place])
    return text.getvalue()


def _text(name: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return "'" + name if name.startswith(_FORMULA_SIGNS) else name


def _embedded(path: Path) -> str:
    return base64.b64encode(path.read_bytes()).decode() if path.is_file() else ""


def as_html(results: Results, title: str = "") -> str:
    """One page that needs no other file, no network and no script."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    pages = Environment(
        loader=PackageLoader("referee.store", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    heats = _heats(results)
    others = [saved.record for saved in results.matches if _meeting(saved) not in heats]
    return pages.get_template("results.html").render(
        results=results,
        title=title,
        souvenirs=[s for s in results.souvenirs if s.picture.is_file()][-_SOUVENIRS:],
        embedded=_embedded,
        days=sorted({saved.record["started"][:10] for saved in results.matches}),
        others=[(record["started"], from_record(record)) for record in others[-_LISTED:]],
        unlisted=max(len(others) - _LISTED, 0),
        leaderboard=results.leaderboard,
        figures=FIVE,
    )
