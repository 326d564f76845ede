"""The words that the page's scripts show, under the keys that they know them by."""

from ....language import group, say
from ....scene.frames.story_frames import Story
from ...calls import rule_of
from ...state import State
from .. import CDN_HOST, PYODIDE_VERSION


def page_words(state: State) -> dict[str, str]:
    """All that page.js may show, in the language on screen."""
    lang = state.look.lang
    words = group(lang, "player") | group(lang, "button") | group(lang, "page")
    words = {key: state.lettered(text) for key, text in words.items()}
    for key in ("loads.cdn", "loads.offline"):
        words[key] = say(lang, f"page.{key}", version=PYODIDE_VERSION, host=CDN_HOST)
    if isinstance(state.subject, Story):
        words["about"] = words["about.story"]
    return words | {"lang": lang, "fitting": say(lang, "notice.fitting"), "try": _what_to_try(state)}


def _what_to_try(state: State) -> str:
    """A sentence for the player, and one for each of R, k and the pointer that can be used."""
    usable = {name for name, shown in state.controls().items() if shown.applies}
    if state.drawing.hit_test:
        usable.add("pointer")
    to_try: list[str] = [
        name for name in ("R", "k", "pointer") if name in usable and name in state.opening.wanted
    ]
    if "R" in to_try and rule_of(state.values) != "article":
        to_try.insert(1, "squared")
    space = "" if state.look.lang == "zh-Hant" else " "  # Chinese has none between sentences
    return space.join(state.say(f"page.try.{name}") for name in ("play", *to_try))
