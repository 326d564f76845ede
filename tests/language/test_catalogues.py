"""The files of the languages."""

from string import Formatter

import pytest

from emviz.language import CATALOGUES, LANGUAGES, alphabet, english


def placeholders(words):
    return {
        key: {field for _, field, _, _ in Formatter().parse(text)} - {None} for key, text in words.items()
    }


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_language_has_the_same_keys_and_placeholders(lang):
    assert placeholders(LANGUAGES[lang].CAPTIONS) == placeholders(english.CAPTIONS)
    assert placeholders(LANGUAGES[lang].INTERFACE) == placeholders(english.INTERFACE)


def test_no_key_of_the_interface_hides_one_of_the_frames():
    assert not english.CAPTIONS.keys() & english.INTERFACE.keys()


def test_an_alphabet_is_only_what_frames_need():
    assert "▶" in CATALOGUES["en"]["page.try.play"]
    assert "▶" not in alphabet("en")
