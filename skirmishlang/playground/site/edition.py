"""Lays out the site so that it can be kept for use with no network, and safely replaced.

What may change from one build to the next lies in a folder named for its content. So no cache,
the browser's or the host's, can put an old file beside a new one.
"""

from __future__ import annotations

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from skirmishlang.playground.site.npm import Files


def laid_out(index: str, own: Files, libraries: Files, licences: bytes) -> Files:
    """`own` goes in the edition's folder, for which `index` has `{{ edition }}`."""
    app = files("skirmishlang.playground.site").joinpath("app")
    fixed = {name: app.joinpath(name).read_bytes() for name in ("manifest.json", "icon.png")}
    fixed |= libraries | {"licences.txt": licences}
    keeper = app.joinpath("keeper.js").read_text(encoding="utf-8")
    everything = json.dumps([index, keeper, _hashes(own | fixed)])
    edition = f"edition-{sha256(everything.encode()).hexdigest()[:12]}"
    site = fixed | {f"{edition}/{name}": content for name, content in own.items()}
    facts = json.dumps({"edition": edition, "files": _hashes(site)}, indent=1)
    return site | {
        "index.html": index.replace("{{ edition }}", edition).encode(),
        "keeper.js": f"const SITE = {facts};\n\n{keeper}".encode(),
    }


def _hashes(site: Files) -> dict[str, str]:
    """As a request's `integrity` has them."""
    digests = {name: sha256(content).digest() for name, content in sorted(site.items())}
    return {name: f"sha256-{b64encode(digest).decode()}" for name, digest in digests.items()}
