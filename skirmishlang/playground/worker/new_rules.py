"""Puts into force what a tool has found."""

from __future__ import annotations

from attrs import evolve

from skirmishlang.playground.worker.work import Json, Work


def add_house_rules(work: Work, name: str, text: str) -> Json:
    name = work.unused_name(name)
    added = evolve(work, house_rules=(*work.house_rules, name)).with_texts({name: text})
    return added.as_changed(name, [f"{name} is added to your work, and is in force."])


def add_setting(work: Work, setting: str) -> Json:
    changed = evolve(work, settings=tuple(work.game.with_setting(setting).settings))
    return changed.as_changed(notes=[f"The battle now has {setting}, as shown beside its title."])
