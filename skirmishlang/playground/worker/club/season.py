"""A season in the page. Each request brings its ledger, and `do` gives back the one to keep."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from attrs import asdict, evolve

from skirmishlang.campaign import corrections, meetings, pages, players
from skirmishlang.campaign.enquiries import PASS, Enquiry, NeedsAnswer
from skirmishlang.campaign.league import League
from skirmishlang.campaign.ledger import ledger_bytes, parse_ledger
from skirmishlang.campaign.overview import Overview
from skirmishlang.campaign.season import Meeting, standing
from skirmishlang.checker.scenario import BUILT_IN_BOTS
from skirmishlang.diagnostics import Diagnostic, Fault, SkirmishError, whole_file
from skirmishlang.engine.display import show
from skirmishlang.formats.bundle import pack
from skirmishlang.formats.unpack import files_to_edit
from skirmishlang.live.post.session import PostalSession
from skirmishlang.live.session.session import Session
from skirmishlang.names import listed, spaced
from skirmishlang.playground.worker.club import post
from skirmishlang.playground.worker.club.sitting import SeasonTask, Sitting, open_battle, sound
from skirmishlang.playground.worker.jobs import seed_in
from skirmishlang.playground.worker.match import Match
from skirmishlang.playground.worker.mistakes import as_shown
from skirmishlang.playground.worker.work import LIMITS, Json, Work
from skirmishlang.recorder import terms_of

_MOST_FACES = 20  # A die with more is typed.
_PAGES = {"page": pages.season_page, "rosters": pages.rosters_page, "csv": pages.season_csv}


def found(work: Work, seed: str = "") -> str:
    """The ledger of a new season."""
    return _text_of(players.found_league(sound(work.game), seed_in(seed)))


def do(ledger: str, task: Json | None = None) -> Json:
    """The season once the task has gone as far as it can. With no task, it is only looked at."""
    league = _league(ledger)
    if task is None:
        return _view(league)
    given = SeasonTask(**task)
    known = _known(ledger, json.dumps([given.deed, given.people, given.own_dice]))
    agreed = next(
        (n for n, (word, _) in enumerate(known) if [word] != [*given.words[n : n + 1]]), len(known)
    )
    sitting = Sitting(league, given, [meaning for _, meaning in known[:agreed]])
    more: Json = {}
    try:
        sitting.carry_out()
    except NeedsAnswer as asking:
        more = {"task": asdict(sitting.task), "question": _question(asking.question)}
        if sitting.task.words:
            known[:] = zip(sitting.task.words, sitting.meanings, strict=True)
    except (Fault, SkirmishError) as failure:
        more = {"mistakes": as_shown(_diagnostics(failure)), "is_refused": not sitting.is_done}
    if refusal := sitting.made.pop("refusal", None):
        more["mistakes"] = as_shown(_diagnostics(refusal))
    if "form" in sitting.made:
        more["task"] = asdict(evolve(given, words=()))
    return _view(league) | sitting.made | more


@lru_cache(maxsize=1)
def _known(ledger: str, deed: str) -> list[tuple[str, Any]]:
    """Answers with their meanings. To find one's meaning, the rules must be played up to it."""
    return []


def _diagnostics(failure: Fault | SkirmishError) -> Sequence[Diagnostic]:
    return (failure.at(whole_file("")) if isinstance(failure, Fault) else failure).diagnostics


def _league(ledger: str) -> League:
    if len(ledger) > LIMITS.log_bytes:
        raise LIMITS.exceeded("log_bytes", "this file is too long for a ledger")
    return League(*parse_ledger(ledger.encode(errors="replace"), "this file"), LIMITS)


def _text_of(league: League) -> str:
    data = ledger_bytes(league.ledger)
    if len(data) > LIMITS.log_bytes:
        raise LIMITS.exceeded("log_bytes", "this ledger would be too long")
    return data.decode()


def _view(league: League) -> Json:
    overview, season, due = Overview(league), league.season, league.due
    backdrop, history = league.rules.backdrop(), overview.history
    last_asked = max(n for n, each in enumerate(history) if not each.follows)
    stands = {each.number for each in standing(league.entries)[1:]}
    return {
        "ledger": _text_of(league),
        "task": None,
        "title": overview.title,
        "note": overview.state_of_play.rstrip("."),
        "round": season.round,
        "is_over": season.is_over,
        "is_in_a_round": season.is_in_a_round,
        "due": due and due.title,
        "open_to_all": season.open_to_all,
        "idle": overview.idle,
        "battles": [_battle(overview, each) for each in season.this_round],
        "forces": [
            {"id": it.id, "name": it.name, "figures": [each.name for each in it.figures]}
            for it in season.forces
        ],
        "scenarios": [(each, spaced(each)) for each in backdrop.campaign.scenarios],
        "bots": [*dict.fromkeys([*BUILT_IN_BOTS, *backdrop.program.tactics])],
        "latest": [{"title": it.title, "story": it.story} for it in history[last_asked:]],
        "entries": [
            {"number": it.number, "title": it.title, "follows": it.follows}
            for it in reversed(history)
            if it.number in stands
        ],
        "guessed": sorted(league.guessed),
        "mistakes": as_shown(league.warnings),
    }


def _battle(overview: Overview, meeting: Meeting) -> Json:
    return {
        "id": meeting.id,
        "title": meeting.title,
        "scenario": spaced(meeting.scenario),
        "forces": [{"id": each.id, "name": each.name} for each in meeting.forces],
        "verdict": overview.verdict(meeting),
    }


def _question(question: Enquiry) -> Json:
    options = [*question.options, *[(PASS, "Nothing more.")] * question.may_pass]
    _, faces, count = question.dice or ("", (), 0)
    return {
        "force": question.force,
        "text": question.text,
        "story": question.story,
        "options": [
            {"name": name, "words": words, "answer": str(n) if question.is_numbered else name}
            for n, (name, words) in enumerate(options, 1)
        ],
        "dice": count,
        "faces": [] if faces[_MOST_FACES:] else [*map(show, dict.fromkeys(faces))],
    }


def resting_on(ledger: str, number: int) -> list[str]:
    """The entries that would go with this one."""
    _, *rest = corrections.to_take_back(_league(ledger), number)
    return [f"{each.number}. {each.title}" for each in rest if each.story or not each.follows]


def page(ledger: str, sort: str = "page") -> str:
    return _PAGES[sort](Overview(_league(ledger)))


def rules(ledger: str) -> Json:
    """The season's own copy of them, as work to edit."""
    league = _league(ledger)
    files = files_to_edit(league.rules.sources, "this season", LIMITS).sources()
    settings = league.season.rules.settings
    return Work(tuple(files.texts.items()), files.main, files.extras, settings).as_json()


def bundle(ledger: str, battle: str) -> str:
    """In Base64."""
    league = _league(ledger)
    return b64encode(pack(meetings.muster(league, open_battle(league, battle)).game())).decode()


def play(
    ledger: str,
    battle: str,
    people: Sequence[str],
    bot: str = "",
    own_dice: bool = False,
    is_by_post: bool = False,
) -> Match:
    """`people` are the ids of forces. By post, that of the one who begins."""
    league = _league(ledger)
    muster = meetings.muster(league, open_battle(league, battle))
    game, seed = muster.game(), meetings.seed_of(league, muster.meeting)
    own = tuple(seat for force, seat in muster.seats.items() if force.id in people)
    if is_by_post:
        others = (each for each in game.battle().board.sides if not each.neutral)
        bots = {it.name: "standard" for it in others if it.name not in muster.seats.values()}
        session: Session = post.begun(game, own[0], seed, bots)
    else:
        bots = {seat: bot for seat in muster.seats.values() if bot and seat not in own}
        session = Session(game, evolve(terms_of(game, seed, bots), people=own, own_dice=own_dice))
    session.notices.append(listed(f"{it.name} are {seat}" for it, seat in muster.seats.items()))
    return post.PostalMatch(session) if isinstance(session, PostalSession) else Match(session)
