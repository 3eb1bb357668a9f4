"""Files that come into the page, and go out of it."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Mapping

from attrs import evolve

from skirmishlang.diagnostics import Fault
from skirmishlang.formats.archives import is_zip
from skirmishlang.formats.bundle import is_bundle, pack, parse_bundle
from skirmishlang.formats.file_tree import check_apart
from skirmishlang.formats.unpack import files_to_edit
from skirmishlang.layers.shipped_texts import installed_texts
from skirmishlang.layers.sources import SHIPPED, SUFFIX
from skirmishlang.playground.worker import links
from skirmishlang.playground.worker.editor_help import kind_of
from skirmishlang.playground.worker.work import LIMITS, Json, Work
from skirmishlang.reference.examples import example_texts
from skirmishlang.syntax.encoding import decode


def share(work: Work) -> str:
    return links.fragment_of(work)


def open_link(fragment: str) -> Json:
    return links.work_in(fragment).as_json()


def save_bundle(work: Work) -> Json:
    """In Base64, with the names of the files that the battle does not use, which are not in it."""
    examples = example_texts(work.game, work.texts)
    left_out = [name for name in work.texts if name not in {*work.game.sources.texts, *examples}]
    return {"content": b64encode(pack(work.game, examples)).decode(), "left_out": left_out}


def open_files(work: Work, files: list[tuple[str, str]]) -> Json:
    """Each is a name, and its content in Base64. Rules without a battle join the open work.

    `is_new` is for work of its own, which leaves the open work as it is.
    """
    if (texts := texts_in(files)) is None:
        return {"work": unpacked(*files[0]).as_json(), "is_new": True, "notes": []}
    kinds = {name: kind_of(text) for name, text in texts.items()}
    battles = [name for kind in ("campaign", "scenario") for name in texts if kinds[name] == kind]
    joined = Work(tuple(texts.items()), battles[0]) if battles else work.with_texts(texts)
    replaces = any(work.texts.get(name, text) != text for name, text in texts.items())
    joined, notes = _in_force(joined.checked(), texts)
    notes += [
        f"{name} is a force, and stays out of the battle until you give it a side."
        for name in texts
        if kinds[name] == "force" and name not in joined.game.sources.texts
    ]
    if replaces and not battles:
        notes.append("Your work had a file of the same name. That work is under Open, unchanged.")
    is_new, shown = bool(battles) or replaces, (battles or list(texts))[0]
    return {"work": joined.as_json(), "is_new": is_new, "shown": shown, "notes": notes}


def texts_in(files: list[tuple[str, str]]) -> dict[str, str] | None:
    """None if they are one bundle."""
    contents = [(name, b64decode(content)) for name, content in files]
    if bundles := [name for name, data in contents if is_bundle(name) or is_zip(data)]:
        if files[1:]:
            raise Fault("not-a-file", f"{bundles[0]} is a bundle", "open it on its own")
        return None
    check_apart(with_suffix(name) for name, _ in contents)
    return {with_suffix(name): _decoded(name, data) for name, data in contents}


def _in_force(work: Work, texts: Mapping[str, str]) -> tuple[Work, list[str]]:
    """Adds the house rules among these to the battle, and says which it could not."""
    notes = []
    for name, text in texts.items():
        is_added = name in work.house_rules or name in work.game.sources.texts
        if kind_of(text) == "house rules" and not is_added:
            added = evolve(work, house_rules=(*work.house_rules, name))
            if is_for_another_game(added) and not is_for_another_game(work):
                notes.append(f"{name} is not in force, since it is for another game.")
            else:
                work = added
    return work, notes


def is_for_another_game(work: Work) -> bool:
    return any(each.code == "wrong-game" for each in work.game.errors)


def with_suffix(name: str) -> str:
    name = name.removesuffix(".txt")  # Some editors and browsers add it.
    return name if name.lower().endswith(SUFFIX) else name + SUFFIX


def _decoded(name: str, data: bytes) -> str:
    if len(data) > LIMITS.file_bytes:
        raise LIMITS.exceeded("file_bytes", f"{name} has too many bytes")
    try:
        return decode(data)
    except Fault as fault:
        raise Fault(fault.code, f"{name} cannot be opened: {fault.message}", fault.help) from None


def unpacked(name: str, content: str) -> Work:
    bundle = parse_bundle(b64decode(content), name, LIMITS)
    sources = files_to_edit(bundle.sources, name, LIMITS).sources()
    whole = Work(tuple(sources.texts.items()), sources.main, sources.extras, bundle.settings)
    # Copies of the shipped rules would only be in the way, unless they differ from ours.
    copies = {name for name in sources.texts if name.startswith(f"{SHIPPED}/")}
    whole.checked()
    if all(installed_texts().get(each) == sources.texts[each] for each in copies):
        kept = {sources.main, *sources.extras}
        folders = tuple(f"{each.removesuffix(SUFFIX)}/" for each in kept)  # as a campaign has
        spare = {each for each in copies - kept if not each.startswith(folders)}
        return evolve(whole, files=tuple(each for each in whole.files if each[0] not in spare))
    return whole
