"""Gathers the files of the site."""

from __future__ import annotations

import html
import json
import re
from importlib.resources import files
from pathlib import Path

from attrs import asdict

from skirmishlang.layers.sources import SourceSet
from skirmishlang.limits import Limits
from skirmishlang.loading import load_sources
from skirmishlang.playground.site.edition import laid_out
from skirmishlang.playground.site.examples import examples
from skirmishlang.playground.site.folder import check_free, write_folder
from skirmishlang.playground.site.licences import licences
from skirmishlang.playground.site.npm import Files, fetch
from skirmishlang.playground.site.pins import EDITOR, PYODIDE
from skirmishlang.playground.site.python_archive import python_archive
from skirmishlang.recorder import record, terms_of
from skirmishlang.tools.new import starter
from skirmishlang.views.pages import asset, policy_source
from skirmishlang.views.report.build import report_html
from skirmishlang.views.sheet.build import sheet_html

_PYODIDE_FILES = (
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
    *("python_stdlib.zip", "pyodide-lock.json"),
)
_PYODIDE_FOLDER = f"libraries/{PYODIDE.stem}"


def build_site(folder: Path) -> None:
    check_free(folder)
    fetched = fetch((PYODIDE, *EDITOR))
    # Many hosts do not know that .mjs is JavaScript.
    libraries = {
        f"{_PYODIDE_FOLDER}/{name.replace('.mjs', '.js')}": fetched[PYODIDE][name]
        for name in _PYODIDE_FILES
    } | {f"libraries/{each.stem}.js": fetched[each][each.module] for each in EDITOR}
    index = _index(_markup("index.html"))
    write_folder(folder, laid_out(index, _own_files(), libraries, licences(fetched).encode()))


def _own_files() -> Files:
    sources = files("skirmishlang.playground").joinpath("page")
    viewer_style = sources.joinpath("viewer.css").read_text(encoding="utf-8")
    shipped = {"examples": examples(), "limits": asdict(Limits()), "viewer_style": viewer_style}
    return {
        "python.zip": python_archive(),
        "page/shipped.js": f"export default {json.dumps(shipped)};\n".encode(),
        "page/pyodide_folder.js": f"export default {json.dumps(_PYODIDE_FOLDER)};\n".encode(),
        "page/base.css": files("skirmishlang.views").joinpath("page_parts/base.css").read_bytes(),
    } | {
        f"page/{each.name}": each.read_bytes()
        for each in sources.iterdir()
        if each.name.endswith((".js", ".css", ".svg"))
    }


def _markup(name: str) -> str:
    """`{{ play.html }}` stands for that file."""
    text = files("skirmishlang.playground").joinpath("page", name).read_text(encoding="utf-8")
    return re.sub(r"\{\{ (\w+\.html) \}\}", lambda part: _markup(part[1]), text)


def _index(template: str) -> str:
    imports = json.dumps({"imports": {each.name: f"./libraries/{each.stem}.js" for each in EDITOR}})
    policy = (
        "default-src 'none'; "
        f"script-src 'self' 'wasm-unsafe-eval' {policy_source(imports)} {_framed_scripts()}; "
        "style-src 'self' 'unsafe-inline'; "  # CodeMirror makes its styles as it goes.
        "img-src 'self' data:; connect-src 'self'; worker-src 'self' blob:; "
        "manifest-src 'self'; "
        "base-uri 'none'; form-action 'none'"
    )
    return template.replace("{{ policy }}", policy).replace("{{ imports }}", imports)


def _framed_scripts() -> str:
    """Reports, sheets and rulebooks are shown in frames, which this page's policy binds too."""
    ((path, text),) = starter("scenario", Path("any")).texts.items()
    game = load_sources(SourceSet({path.name: text}, path.name), installed=True)
    report = report_html(record(game.battle(max_turns=1), terms_of(game, 0, max_turns=1)))
    policies = re.findall("script-src ([^;]+)", html.unescape(report + sheet_html(game)))
    policies.append(policy_source(asset("book/tables.js")))
    return " ".join(each for each in policies if each != "'none'")
