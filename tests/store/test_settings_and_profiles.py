import json
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from referee import InputError
from referee.store.profiles import NUMBERS, parse_profile, profile_path
from referee.store.settings import (
    PRESETS,
    Settings,
    load_settings,
    parse_settings,
    save_settings,
    update_settings,
)

KEYS = [option.name for option in fields(Settings)]


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_loads_and_survives_saving(folder, preset):
    settings = load_settings(folder, preset=preset)
    save_settings(settings, folder / "settings.toml")
    assert load_settings(folder) == settings != Settings()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_from_a_windows_editor(folder, encoding):
    Path("venue.toml").write_bytes("# Café\r\ntempo = 1\r\nseats = “2X4”\r\n".encode(encoding))
    assert load_settings(folder, Path("venue.toml")) == Settings(tempo=1.0, seats="2x4")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("temp = 0.6", "'temp' is not a setting. Did you mean tempo"),
        ("tempo = 'fast'", "tempo must be a number"),
        ("tempo = nan", "tempo must be"),
        ("sound = 1", "sound must be true or false"),
        ("strictness = 'harsh'", "strictness must be children"),
        ("tempo = 0,6", "tempo = 0,6"),
        ('source = "C:\\Users\\a.mp4"', "single quotes"),
        ("format = 2", "newer"),
        ("games = ['chess']", "games must be a list of some of classic"),
        ("games = []", "games must be"),
        ("figures = 4", "3 or 5"),
        ("language = 'it'", "en, de, es, fr or a .po file"),
        ("voice = 3", "true, false or a folder"),
        ("title = 2026", "title must be text"),
        ("leaderboard_since = 'tonight'", "a date and time"),
    ],
)
def test_a_mistake_is_named_by_its_key(text, words):
    with pytest.raises(InputError, match=words):
        parse_settings(text, "settings.toml", Settings())


def test_paths_are_taken_from_the_files_own_folder(folder):
    folder.mkdir()
    text = 'logo = "art/a.png"\nvoice = "me"\nlanguage = "DE"\ntitle = "The “Big” One"'
    (folder / "settings.toml").write_text(text, "utf-8")
    own = {"logo": str(folder / "art/a.png"), "voice": str(folder / "me"), "language": "de"}
    assert load_settings(folder) == Settings(title="The “Big” One", **own)


def test_a_change_leaves_the_rest_of_the_hosts_file(folder):
    path = Path("own.toml")
    path.write_text("# Our hall\ntempo = 0.8  # for the children\n")
    update_settings(path, {"title": 'A "B"', "games": ("classic",)})
    assert path.read_text().startswith("# Our hall\ntempo = 0.8  # for the children\n")
    assert load_settings(folder, path) == Settings(tempo=0.8, title='A "B"', games=("classic",))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["format", "examples", "rock"]), inner)
    ),
    max_leaves=8,
)


@given(st.text() | st.builds("{} = {}".format, st.sampled_from(KEYS), JSON.map(json.dumps)))
@example("tempo = " + "9" * 400)
@example("source = " + "9" * 5000)
@example("source = 0x" + "f" * 5000)
@example("tempo = " + "[" * 5000)
def test_fuzzed_settings_are_read_or_refused(text):
    with suppress(InputError):
        settings = parse_settings(text, "settings.toml", Settings())
        assert all(type(getattr(settings, key)) is type(getattr(Settings(), key)) for key in KEYS)


@given(st.text() | JSON.map(json.dumps))
@example("[" * 100_000)
@example(json.dumps({"format": 1, "examples": {"rock": [[float("nan")] * NUMBERS]}}))
@example(json.dumps({"format": 1, "examples": {"rock": ["x" * NUMBERS]}}))
@example(json.dumps({"format": 2, "examples": {"rock": [[0] * NUMBERS]}}))
def test_fuzzed_profiles_are_refused(text):
    with pytest.raises(InputError, match=r"damaged|newer"):
        parse_profile(text, "profile.json")


@given(st.text(min_size=1, max_size=64))
def test_any_name_makes_a_safe_file_name(name):
    path = profile_path(Path("data"), name)
    assert path.parent == Path("data/profiles")
    assert path.stem.replace("-", "").isalnum()
    assert path.stem.isascii()


def test_saving_a_venue_leaves_the_hosts_own_lines_alone(folder):
    folder.mkdir()
    (path := folder / "settings.toml").write_text("# our club\nlogo = 'club.png'\n")
    save_settings(load_settings(folder).changed({"delay": 0.2}), path)
    assert path.read_text() == "# our club\nlogo = 'club.png'\ndelay = 0.2\n"
