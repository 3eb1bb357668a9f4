"""The log of a battle, in JSON Lines: a header, a line for each event, and an end mark."""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from skirmishlang.advice import Facility, advise
from skirmishlang.diagnostics import Diagnostic, Fault, Source, Span, error, whole_file
from skirmishlang.engine.events import Acted, Drew, Event, Finished, Happening, TurnBegan
from skirmishlang.engine.state import State
from skirmishlang.formats.recording import Recording, Terms
from skirmishlang.formats.stored_events import event_from, store_event
from skirmishlang.formats.stored_post import post_from, store_post, texts_from
from skirmishlang.formats.stored_state import opening_from, state_hash, store_opening
from skirmishlang.formats.stored_values import Damaged, exactly
from skirmishlang.layers.sources import SourceSet, read_bytes
from skirmishlang.limits import Limits

FORMAT = "skirmishlang log"
VERSION = 2
_SIGNS_OF_DAMAGE = (Damaged, ValueError, TypeError, LookupError, ArithmeticError, RecursionError)
_MARKS_IN_AN_ITEM = 4  # An item such as {"point":[1.0,2.0]} has this many marks.
_CARDS_IN_A_STEP, _STEPS_IN_A_LIST = 50, 2
_GET_ANOTHER = advise(Facility.REMAKE_LOG)


def _line(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False) + "\n"


def header_line(terms: Terms, opening: State) -> str:
    sources = terms.sources
    return _line(
        {
            "format": FORMAT,
            "version": terms.log_version or VERSION,
            **({"revision": terms.revision} if terms.revision != 1 else {}),
            "seed": terms.seed,
            "options": {
                "max_turns": terms.max_turns,
                "set": terms.settings,
                "bots": dict(sorted(terms.bots.items())),
                "people": terms.people,
                "own_dice": terms.own_dice,
            },
            "scenario": sources.main,
            "with": sources.extras,
            "aliases": dict(sorted(sources.aliases.items())),
            "sources": dict(sorted(sources.texts.items())),
            "opening": store_opening(opening),
            **({"post": store_post(terms.post)} if terms.post else {}),
        }
    )


def header_with(header: str, **keys: Any) -> str:
    return _line(json.loads(header) | keys)


def event_line(happening: Happening) -> str:
    cause = happening.cause
    return _line(store_event(happening.event) | {"cause": [cause.source.name, cause.line]})


def end_line(state: State, events: int) -> str:
    return _line({"end": True, "events": events, "state_hash": state_hash(state)})


def log_text(recording: Recording) -> str:
    """A battle that was broken off gets no end mark."""
    lines = [header_line(recording.terms, recording.rewind())]
    lines += map(event_line, recording.replay())
    if recording.state.outcome:
        lines.append(end_line(recording.state, len(recording.happenings)))
    return "".join(lines)


def is_log(start: bytes) -> bool:
    return start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{")


def read_log(path: Path, limits: Limits) -> Recording:
    try:
        data = read_bytes(path, limits, "log_bytes")
    except Fault as fault:
        raise fault.at(whole_file(path)) from None
    return parse_log(data, str(path), limits)


def log_line(name: str, number: int) -> Span:
    """A place in a log. Its lines are far too long to show, so it carries no text."""
    return Span(Source(name, ""), number, 1, number, 1)


def parse_log(data: bytes, name: str, limits: Limits) -> Recording:
    """Folds the events, without running a rule. A log that was cut short gets a warning."""
    body = data.removeprefix(b"\xef\xbb\xbf").rstrip()
    lines, last = io.BytesIO(body), body.count(b"\n") + 1
    recording = _from_header(next(lines, b""), name, limits)
    state, texts = recording.state, recording.terms.sources.texts
    sources = {each: Source(each, text) for each, text in texts.items()}
    causes: dict[tuple[str, int], Span] = {}
    effort = _Effort(body, limits)
    for number, line in enumerate(lines, 2):
        is_last = number == last
        with _reading(name, number):
            try:
                entry = _entry(line, limits)
            except ValueError:
                if is_last and b"\n" not in data[len(data.rstrip()) :]:
                    break  # The log was cut short in the middle of a line.
                raise
            if "end" in entry:
                _check_end(entry, recording, log_line(name, number), is_last)
                return recording
            event = event_from(entry, state)
            file, at = exactly(str, entry["cause"][0]), exactly(int, entry["cause"][1])
            if (file, at) not in causes:
                causes[file, at] = Span(sources.get(file) or Source(file, ""), at, 1, at, 1)
            effort.spend_on(event, state)
            event.apply(state)
            recording.happenings.append(Happening(event, causes[file, at]))
    message = f"this log stops in turn {state.turn}, before its end mark"
    advice = "it is a game that is still going on, or it was cut short; all that it holds is shown"
    place = log_line(name, last)
    recording.diagnostics.append(Diagnostic("short-log", message, place, advice, "warning"))
    return recording


def _entry(line: bytes, limits: Limits) -> dict[str, Any]:
    """One line, held to the limits that the rules were held to."""

    def whole_number(digits: str) -> int:
        if len(digits.lstrip("-")) > limits.digits:
            raise limits.exceeded("digits", "a number in this log has too many digits")
        return int(digits)

    if sum(map(line.count, b",[{")) > _MARKS_IN_AN_ITEM * limits.list_items:
        raise limits.exceeded("list_items", "this line of the log holds too much")
    return exactly(dict, json.loads(line, parse_int=whole_number))


class _Effort:
    """A log that is not too long can still ask for far more work than any battle gave."""

    def __init__(self, body: bytes, limits: Limits) -> None:
        self.limits, self.steps, self.depth = limits, body.count(b"[") * _STEPS_IN_A_LIST, 0

    def spend_on(self, event: Event, state: State) -> None:
        match event:
            case TurnBegan():
                self.steps += len(state.board.models)
            case Drew():
                self.steps += len((event.owner or state).fields[event.slot]) // _CARDS_IN_A_STEP
            case Acted():
                self.depth += 1
            case Finished():
                self.depth = max(0, self.depth - 1)
        if self.steps > self.limits.battle_steps:
            raise self.limits.exceeded("battle_steps", "this log takes too many steps to replay")
        if self.depth > self.limits.call_depth:
            raise self.limits.exceeded("call_depth", "this log has too many actions within actions")


@contextmanager
def _reading(name: str, number: int) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise fault.at(log_line(name, number)) from None
    except _SIGNS_OF_DAMAGE:
        message = "this log is damaged: this line makes no sense, or one before it is missing"
        raise error("damaged-log", message, log_line(name, number), _GET_ANOTHER) from None


def _from_header(line: bytes, name: str, limits: Limits) -> Recording:
    if not is_log(line) or FORMAT.encode() not in line[:200]:
        advice = advise(Facility.MAKE_LOG)
        raise error("not-a-log", f"{name} is not the log of a battle", whole_file(name), advice)
    with _reading(name, 1):
        header = _entry(line, limits)
        if exactly(int, header["version"]) > VERSION:
            message = "this log was made by a newer version of skirmishlang"
            raise Fault("newer-format", message, "install the newest one to open it")
        if header["version"] < 1 or header["format"] != FORMAT:
            raise Damaged
        state = opening_from(header["opening"], limits)
        return Recording(_terms_from(header, limits), state, state.picture())


def _terms_from(header: dict[str, Any], limits: Limits) -> Terms:
    def table(data: Any) -> dict[str, str]:
        return {key: exactly(str, text) for key, text in exactly(dict, data).items()}

    options, files = header["options"], table(header["sources"])
    if sum(map(len, files.values())) > limits.source_bytes:
        raise limits.exceeded("source_bytes", "the files in this log are too long in all")
    main = exactly(str, header["scenario"])
    return Terms(
        SourceSet(files, main, texts_from(header["with"]), table(header["aliases"])),
        exactly(int, header["seed"]),
        exactly(int, options["max_turns"]),
        texts_from(options["set"]),
        table(options["bots"]),
        texts_from(options["people"]),
        exactly(bool, options["own_dice"]),
        exactly(int, header.get("revision", 1)),
        header["version"],
        post_from(header["post"]) if "post" in header else None,
    )


def _check_end(entry: dict[str, Any], recording: Recording, place: Span, is_last: bool) -> None:
    found, wanted = len(recording.happenings), exactly(int, entry["events"])
    if not is_last:
        problem = "it goes on after its end mark"
    elif found != wanted:
        problem = f"it should hold {wanted:,} events, and holds {found:,}"
    elif entry["state_hash"] != state_hash(recording.state):
        problem = "its events do not lead to the state that it ends with"
    else:
        return
    recording.diagnostics.append(
        Diagnostic("altered-log", f"this log has been altered: {problem}", place, _GET_ANOTHER)
    )
