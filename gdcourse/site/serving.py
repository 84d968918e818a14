"""`gdlib site --serve`: show a site on this computer."""

import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

PORT = 8642  # always the same if it is free, because a browser keeps answers by address


class Handler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, which is often wrong, and browsers are strict.
    extensions_map = {".js": "text/javascript", ".css": "text/css"}

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader left the page while it was loading
            super().handle()

    def log_message(self, *_: Any) -> None:
        pass


def server_for(folder: Path, port: int = 0) -> ThreadingHTTPServer:
    """A server that only this computer can reach. Port 0 is any that is free."""
    return ThreadingHTTPServer(("127.0.0.1", port), partial(Handler, directory=folder))


def serve(folder: Path) -> None:
    try:
        server = server_for(folder, PORT)
    except OSError:
        server = server_for(folder)
    address = f"http://127.0.0.1:{server.server_port}/"
    print(f"It is open at {address} on this computer alone. Press Ctrl-C to stop.", flush=True)
    with server, suppress(KeyboardInterrupt):
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
