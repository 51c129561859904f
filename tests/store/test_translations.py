import itertools
from pathlib import Path

import polib
import pytest
from babel.messages.extract import extract_from_dir

import referee
from referee import InputError
from referee.language import _, ngettext, placeholders, together, use_language
from referee.rules.figures import FIVE, clash
from referee.store.translations import LANGUAGES, load_language

PACKAGE = Path(referee.__file__).parent


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    use_language(None)


@pytest.fixture(scope="module")
def wanted():
    found = (message for _file, _line, message, *_rest in extract_from_dir(PACKAGE))
    return {message if isinstance(message, str) else message[0] for message in found}


def use(text, encoding="utf-8"):
    Path("own.po").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    language = load_language("own.po")
    use_language(language.translations)
    return language


@pytest.mark.parametrize("code", sorted(LANGUAGES.keys() - {"en"}))
def test_a_shipped_language_has_every_line_and_no_other(code, wanted):
    catalogue = polib.pofile(PACKAGE / "store" / "locale" / f"{code}.po")
    assert {entry.msgid for entry in catalogue.translated_entries()} == wanted
    assert "Model-translated" in catalogue.header
    for entry in catalogue:
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert placeholders(text) == placeholders(entry.msgid)


def test_the_figures_and_their_clashes_are_offered_to_translators(wanted):
    assert wanted >= {clash(*pair) for pair in itertools.combinations(FIVE, 2)}
    assert wanted >= {figure.label for figure in FIVE}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_host_rewords_one_line_and_keeps_the_rest(encoding):
    header = 'msgid ""\nmsgstr "Language: de_AT\\n"\n\n'
    assert use(f'{header}msgid "Rematch"\nmsgstr "Nöch :-{{ eins"', encoding).code == "de"
    assert (_("Rematch"), together(["A", "Player 2"])) == ("Nöch :-{ eins", "A und Spieler 2")
    assert ngettext("about {count} round", "about {count} rounds", 2) == "etwa 2 Runden"


def test_a_new_language_falls_back_on_english_and_names_stay_text():
    assert (
        use(
            'msgid ""\nmsgstr "Language: it\\n"\n\nmsgid "{name} wins!"\nmsgstr "Vince {name}!"'
        ).code
        == "it"
    )
    assert (_("{name} wins!", name="{name}%s"), _("Rematch")) == ("Vince {name}%s!", "Rematch")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('msgid "{name} wins!"\nmsgstr "{nome}!"', r"\{nome\} is unknown. This line has \{name\}"),
        ("Rematch = Again", "not a .po file"),
        ('msgid ""\nmsgstr "Plural-Forms: some\\n"', "Plural-Forms"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(InputError, match=words):
        use(text)


def test_a_line_that_the_screen_does_not_have_is_reported():
    lines = "Rematch", "Re-match", "about {count} round"
    assert use("".join(f'msgid "{line}"\nmsgstr "x"\n\n' for line in lines)).unknown == [*lines[1:]]
