"""A plain static host on loopback, which knows only the commonest types of file."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        return _TYPES.get(Path(path).suffix, "application/octet-stream")

    def log_message(self, *arguments):
        pass


@contextmanager
def hosting(folder):
    """Gives the address of the folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
