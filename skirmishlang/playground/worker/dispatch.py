"""Takes each request of the page to what answers it. Both are JSON."""

from __future__ import annotations

import json
from collections.abc import Callable
from importlib import import_module
from typing import Any

from skirmishlang.diagnostics import Fault, SkirmishError, our_fault, whole_file
from skirmishlang.limits import deep_stack
from skirmishlang.live.session.questions import Refused
from skirmishlang.playground.worker.mistakes import as_shown
from skirmishlang.playground.worker.work import Json, Work

# A module is imported when it is first needed, since a browser has to compile it first.
_MODULE_OF = {
    request: module
    for module, requests in {
        "editor_help": "check colours complete hover tidy",
        "board_preview": "board",
        "drag": "drag",
        "files": "share open_link open_files save_bundle",
        "new_files": "new_file free_name",
        "new_rules": "add_house_rules add_setting",
        "forces": "sides_to_take give_force",
        "lists": "read_lists add_lists",
        "versions": "compare difference_as_rules",
        "jobs": "run",
        "sheets": "sheets rulebook",
        "odds": "odds attack_odds",
        "simulation": "play_batch",
        "experiments": "what_to_vary",
    }.items()
    for request in requests.split()
}
# A request such as `match.undo` goes to an object that remembers the earlier ones.
_KEEPER_OF = {"match": ("match", "MatchTable"), "simulation": ("simulation", "Scorer")}


class Desk:
    """`tell` sends word of progress to the page while a request is under way."""

    def __init__(self, tell: Callable[[str], object]) -> None:
        self._tell = tell
        self._keepers: dict[str, Any] = {}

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
        topic, _, command = request.partition(".")
        if command:
            if topic not in self._keepers:
                self._keepers[topic] = _member(*_KEEPER_OF[topic])()
            return self._keepers[topic].answer(command, arguments)
        if request == "warm_up":
            _member("simulation", "play_batch")
            return None
        if _MODULE_OF[request] == "odds":
            arguments["tell"] = lambda news: self._tell(json.dumps(news))
        return _member(_MODULE_OF[request], request)(**arguments)


def _member(module: str, name: str) -> Any:
    return getattr(import_module(f"{__package__}.{module}"), name)
