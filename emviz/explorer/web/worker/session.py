"""The page's Python side, which runs in its worker: from a request to the messages that answer it."""

import json
import pickle
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import replace
from textwrap import shorten
from typing import Any

from ....datasets.columns import QuestionError
from ....examples import EXAMPLES
from ....graphics.typesetter import Typesetter
from ....language import group
from ...calls import Source, data_of, with_built_in
from ...controls import CONTROLS
from ...feed import Feed, Message
from ...opening import PARTS, Opening
from ...saving import as_csv, file_stem
from ...state import Notice, State
from . import address, form, keeping, student_code
from .own_file import OwnFile
from .page_words import page_words
from .starters import starter_for

MOST_POINTS = 20_000  # of a student's file


def packed(opening: Opening) -> str:
    """An opening as text. Only the page that holds it unpickles it, with the same emviz."""
    return b64encode(pickle.dumps(opening, protocol=4)).decode()  # 5 would tie arrays to a version of numpy


def _unpacked(text: str) -> Opening:
    opening: Opening = pickle.loads(b64decode(text))  # only ever what `packed` made, for this very page
    return opening


def start(opening: str, checkpoint: str, post: Callable[[str], object]) -> Callable[[str], None]:
    """Begin a session for worker.js, and return the function that takes its requests, in JSON.

    After a worker is stopped, the next one goes on from a `checkpoint`.
    """
    resumed = _unpacked(checkpoint) if checkpoint else None
    session = Session(_unpacked(opening), lambda message: post(json.dumps(message)), resumed)
    return lambda request: session.answer(json.loads(request))


class Session:
    """The controls work on the `lab`: the feed of Explore, or that of a guide.

    What is `shown` is that, or else an example or a student's own run.
    """

    def __init__(
        self, opening: Opening, post: Callable[[Message], object], resumed: Opening | None = None
    ) -> None:
        self._opening = opening
        self._post = post
        self._explore = Feed(State(resumed or with_menu(opening), Typesetter()))
        self._guided: dict[str, tuple[Opening, Feed]] = {}  # with what the guide's addresses start from
        self._guide: str | None = None
        self.lab = self._explore
        self.shown = self.lab
        self._unfollowed = ""  # an address that waits for the student's points
        self._question: tuple[OwnFile, QuestionError] | None = None
        self._example: str | None = None
        self._own: Feed | None = None  # the student's last run
        self._posted: Message = {}  # the surroundings that the browser has
        self._kept = "[]"  # what the browser holds of the student's own points
        self._actions: dict[str, Callable[[Any], None]] = {  # by the field of a request
            "kept": self._take_kept,
            "address": self._open_address,
            "lang": self._set_language,
            "show": self._show_tab,
            **{f"set {name}": self._setter(name) for name in CONTROLS},
            "future": lambda shown: self.lab.state.restyle(future=shown),
            "pick": lambda tool: self.lab.tools.pick(tool),
            "clear": lambda _: self.lab.tools.begin_drawing(),
            "file": lambda file: self._open_file(OwnFile(file["name"], file["content"])),
            "answer": self._take_answer,
            "csv": self._send_csv,
            "code": self._try_code,
        }

    def answer(self, request: Message) -> None:
        """Do what each field of a request asks, and post all that has changed."""
        self.shown.take_step(request)
        for name, value in request.items():
            try:
                if name in self._actions:
                    self._actions[name](value)
            except ValueError as error:
                self._refuse("page.refused", error)
        self._post(self.shown.answer(request))
        if "code" in request and self.shown is not self.lab:
            self._post({"play": True})
        own = keeping.kept(self._explore.state.values["sources"])
        if own != self._kept:
            self._post({"keep": own})
            self._kept = own
        # After an action the form goes back even if it is the same, since an input may hold what was refused.
        has_acted = any(name in self._actions for name in request)
        for name, part in self.surroundings().items():
            if part != self._posted.get(name) or (name == "form" and has_acted):
                self._post({name: part})
                self._posted[name] = part

    def surroundings(self) -> Message:
        """All that the page shows but the picture."""
        state = self.lab.state
        now = state.on_screen()
        if state.unfitted is not None:  # these points too come back after a reload
            now = replace(now, values=state.values)
        more = {"tool": self.lab.tools.tool} if self._guide and self.lab.tools.tool != "inspect" else {}
        if state.shows_points_alone:
            more["step"] = address.POINTS_ALONE
        now = replace(now, look=replace(now.look, panels=state.look.panels))
        around = {
            "address": address.written(self._basis, now, self._example, self._guide, **more),
            "guide": self._guide,
            "example": self._example,
            "isLab": self.shown is self.lab,
            "question": form.question(self._question[1], state) if self._question else None,
            "starter": starter_for(self._explore.state.run.mixture.density),
        }
        return {"words": page_words(state), "form": form.described(self.lab, self.shown.state) | around}

    def follow(self, text: str, *, is_exact: bool = False) -> None:
        """Show what an address asks for, or raise a ValueError.

        Panels that do not suit its run give way to the usual ones, unless it `is_exact`.
        """
        guide = address.guide_in(text)
        basis, lab = self._lab_of(guide)
        sources = lab.state.values["sources"]
        values = basis.values | {"data": sources[0], "sources": sources}
        asked = address.read(text, basis, values, self.shown.state.look.lang if guide else None)
        if asked.example:
            self._show_example(asked.example, asked.step or 0, asked.lang)
        else:
            lab.state.restore(asked.values, asked.step, asked.look, is_exact=is_exact)
            if guide or asked.tool:
                lab.tools.take_up(asked.tool or "inspect")
            self._show(lab)
        self.lab = lab
        self._guide = guide
        self._restyle(asked.lang)

    @property
    def _basis(self) -> Opening:
        """What an empty address would give the lab."""
        basis, _ = self._lab_of(self._guide)
        return basis

    def _lab_of(self, guide: str | None) -> tuple[Opening, Feed]:
        """The feed on which a guide works, so that it leaves Explore as it is; and how that feed opens."""
        opening = self._opening
        if guide not in (address.START, address.LECTURERS):
            return opening, self._explore
        if guide not in self._guided:
            basis = replace(opening, wanted=PARTS)
            if guide == address.START:  # whose words hold for its own data and letters alone
                look = {name: getattr(opening.look, name) for name in (*opening.fixed, "lang")}
                basis = Opening.of("two-clusters", k=2, start="article", **look)
            menu = with_menu(basis) if guide == address.LECTURERS else basis
            self._guided[guide] = basis, Feed(State(menu, Typesetter()))
        return self._guided[guide]

    def _setter(self, name: str) -> Callable[[Any], None]:
        return lambda sent: self.lab.state.set(name, form.value_from(name, sent, self.lab.state))

    def _show_tab(self, name: str) -> None:
        """Show "lab" or "editor"."""
        self.lab = self._explore
        self._guide = None
        self._show(self._own if name == "editor" and self._own else self.lab)
        self._restyle(self.shown.state.look.lang)

    def _show(self, feed: Feed, example: str | None = None) -> None:
        """Put a feed on screen, in the theme, language and room of the one before."""
        old = self.shown.state
        new = feed.state
        if feed is not self.shown:
            new.restyle(theme=old.look.theme, lang=old.look.lang)
            if old.room:
                new.resize(old.room)
            new.jumps = max(new.jumps, old.jumps) + 1
        self.shown = feed
        self._example = example

    def _feed_of(self, runs: Any, **look: Any) -> Feed:
        """A feed that shows some finished runs, from their start."""
        now = self.shown.state.look
        opening = self._opening
        kept = {name: getattr(now, name) for name in (*opening.fixed, "lang", "notation")}
        controls = ["pointer"] if "pointer" in opening.wanted else []
        feed = Feed(State(Opening.of(runs, controls=controls, step=0, **kept, **look), Typesetter()))
        feed.state.rewound = True
        return feed

    def _show_example(self, name: str, step: int | str, lang: str) -> None:
        example = EXAMPLES[name]
        labels = group(lang, f"example.{name}.run").values()
        runs = dict(zip(labels, example.make().values(), strict=True))
        feed = self._feed_of(runs, **example.look, future=False)
        if step:
            feed.state.go(step)
        self._show(feed, name)

    def _set_language(self, lang: str) -> None:
        if self._example:  # its labels are part of its runs
            self._show_example(self._example, self.shown.state.step, lang)
        self._restyle(lang)

    def _restyle(self, lang: str) -> None:
        for feed in (self.lab, self.shown):
            feed.state.restyle(lang=lang)

    def _take_kept(self, text: str) -> None:
        """Put back in the menu the points that the student had before a reload, or before Stop."""
        state = self._explore.state
        own = keeping.sources_in(text)
        first, *others = state.values["sources"]
        at_hand = {source.label for source in others if keeping.is_own(source)}
        missing = [source for source in own if source.label not in at_hand]
        state.values = state.values | {"sources": [first, *missing, *others]}

    def _open_address(self, text: str) -> None:
        self._unfollowed = ""
        try:
            self.follow(text)
        except address.MissingPointsError as error:
            self._unfollowed = text
            self._refuse("page.address.own", error)
        except ValueError as error:
            self._refuse("page.address.bad", error)

    def _open_file(self, file: OwnFile) -> None:
        """Read a student's file, put it in the menu, and choose it; or ask what it means."""
        self._show_tab("lab")
        self._question = None
        try:
            source = file.source()
        except QuestionError as question:
            self._question = file, question
        except ImportError as error:  # the readers of workbooks and .mat files are compiled
            self._refuse("page.file.kind", error)
        except (ValueError, OSError) as error:
            self._refuse("page.file.bad", error)
        else:
            self._choose(source)

    def _take_answer(self, number: int) -> None:
        if self._question:
            file, question = self._question
            self._open_file(file.answered(list(question.answers.values())[number]))

    def _choose(self, source: Source) -> None:
        """Show the result for a student's points; or if an address has waited for them, what that asks."""
        if len(source.dataset.with_gaps or source.dataset) > MOST_POINTS:
            self._refuse("page.file.long", f"{MOST_POINTS:,}")
            return
        state = self.lab.state
        first, *others = state.values["sources"]
        others = [one for one in others if not (one.yours and one.label == source.label)]
        state.values = state.values | {"sources": [first, source, *others]}
        if self._unfollowed:
            self._open_address(address.with_data(self._unfollowed, source))
        if state.values["data"] is not source:
            state.step = len(state.run) - 1
            state.set("data", source)

    def _send_csv(self, _: object) -> None:
        data = data_of(self.lab.state.values)
        name = f"{file_stem(data.name or 'drawn')}.csv"
        self._post({"download": {"name": name, "text": as_csv(data).decode()}})

    def _try_code(self, text: str) -> None:
        """Check and run what is in the editor, and show its run if it gives one."""
        state = self._explore.state
        state.finish_search()
        self._post({"checkpoint": packed(state.on_screen())})  # it may never end
        findings, run = student_code.try_out(text, state, lambda printed: self._post({"printed": printed}))
        self._post({"findings": findings})
        self._own = None
        if run:
            dims = state.subject.lead.dims if run.data.columns == state.run.data.columns else None
            self._own = self._feed_of(run, dims=dims)
        self._show_tab("editor")

    def _refuse(self, key: str, error: object) -> None:
        text = self.lab.state.say(key, error=shorten(str(error), 300, placeholder="…"))
        self.shown.state.notice = Notice(text, problem=True)


def with_menu(opening: Opening) -> Opening:
    """The opening with the built-in sets in its menu. A page does not hold them, but makes them anew."""
    if opening.finished:
        return opening
    return replace(opening, values=opening.values | {"sources": with_built_in(opening.values["sources"])})
