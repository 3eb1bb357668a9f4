"""Takes each request of the page to what answers it. Both are JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from skirmishlang.diagnostics import Fault, SkirmishError, our_fault, whole_file
from skirmishlang.limits import deep_stack
from skirmishlang.live.session.questions import Refused
from skirmishlang.playground.worker.mistakes import as_shown
from skirmishlang.playground.worker.work import Json, Work

if TYPE_CHECKING:
    from skirmishlang.playground.worker.match import MatchTable

# A module is imported when it is first needed, since a browser has to compile it first.
_MODULE_OF = {
    request: module
    for module, requests in {
        "editor_help": "check colours complete hover tidy",
        "board_preview": "board",
        "drag": "drag",
        "files": "share open_link open_files save_bundle new_file free_name",
        "jobs": "run sheet odds simulate",
    }.items()
    for request in requests.split()
}


class Desk:
    """`tell` sends word of progress to the page while a request is under way."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        self._tell = tell
        self._slices: Iterator[Json] = iter(())

    def answer(self, request: str, arguments: str) -> str:
        """An object with either `answer` or `mistakes`."""
        try:
            with deep_stack():
                return json.dumps({"answer": self._answer(request, json.loads(arguments))})
        except SkirmishError as failure:
            return json.dumps({"mistakes": as_shown(failure.diagnostics)})
        except Fault as failure:
            fault = failure
        except Refused as refusal:
            fault = Fault("refused", refusal.reason, refusal.help)
        except Exception as failure:
            fault = our_fault(failure)
        return json.dumps({"mistakes": as_shown(fault.at(whole_file("")).diagnostics)})

    def _answer(self, request: str, arguments: Json) -> Any:
        if "work" in arguments:
            arguments["work"] = Work.from_json(arguments["work"])
        if request.startswith("match."):
            return self._table.answer(request.removeprefix("match."), arguments)
        if request == "simulate_more":
            return next(self._slices)
        if request == "warm_up":
            import_module(f"{__package__}.jobs")
            return None
        if request == "odds":
            arguments["tell"] = lambda news: self._tell(json.dumps(news))
        module = import_module(f"{__package__}.{_MODULE_OF[request]}")
        answer = getattr(module, request)(**arguments)
        if request == "simulate":
            self._slices = answer
            return next(self._slices)
        return answer

    @cached_property
    def _table(self) -> MatchTable:
        from skirmishlang.playground.worker.match import MatchTable

        return MatchTable()
