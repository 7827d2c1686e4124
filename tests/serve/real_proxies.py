"""Runs the lines of docs/service.md in a real nginx and a real Caddy, in front of one origin server."""

import contextlib
import os
import subprocess
import unittest
from collections.abc import Iterator

from programs import (
    LOOPBACK,
    Answer,
    DatabaseTest,
    Origin,
    ask,
    installed,
    manual_block,
    nginx_command,
    running,
    serving,
    spare_port,
    swap_under_load,
)

NGINX, CADDY = installed("nginx"), installed("caddy")


class Proxies(DatabaseTest):
    def setUp(self) -> None:
        self.origin = self.enterContext(Origin())
        self.service = self.enterContext(serving("-d", self.database))
        self.port = spare_port()

    def lines(self, language: str) -> str:
        lines = manual_block("service.md", language).replace("127.0.0.1:8787", self.service.address)
        return lines.replace("127.0.0.1:3000", f"{LOOPBACK}:{self.origin.server_port}")

    @contextlib.contextmanager
    def nginx(self) -> Iterator[None]:
        lines = self.lines("nginx").replace("listen 8080", f"listen {LOOPBACK}:{self.port}")
        with running(nginx_command(NGINX, self.folder, lines), self.port):
            yield

    @contextlib.contextmanager
    def caddy(self) -> Iterator[None]:
        lines = self.lines("caddyfile").replace(":8080 {", f":{self.port} {{\nbind {LOOPBACK}")
        (self.folder / "Caddyfile").write_text("{\nadmin off\nauto_https off\n}\n" + lines)
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder)}
        with running([CADDY, "run"], self.port, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL):
            yield

    def get(self, host: str, path: str = "/", **headers: str) -> Answer:
        return ask(self.port, path, None, {"Host": host} | {k.replace("_", "-"): v for k, v in headers.items()})

    def is_blocked(self, host: str) -> bool:
        answer = self.get(host)
        self.assertIn((answer.status, answer.headers["X-Urlsieve-Rule"]), [(200, None), (403, host)])
        return answer.status == 403

    def screens(self) -> None:
        for answer in [self.get("ok.example"), self.get("files.example", "/get?id=8"), self.get("watched.example")]:
            self.assertEqual((answer.status, answer.body), (200, b"origin"))
        self.assertEqual(ask(self.port, "/", b"form", {"Host": "ok.example"}).body, b"form")
        forged = {"X_Original_URL": "http://ok.example/", "X_Forwarded_Host": "ok.example", "X_Forwarded_Uri": "/"}
        for answer, rule in [
            (self.get("WWW.Bad.Example.:80"), "bad.example"),
            (self.get("bad.example", **forged), "bad.example"),
            (self.get("ok.example", "http://bad.example/"), "bad.example"),
            (self.get("files.example", "/x/../%6Bit/a.exe"), "files.example/kit"),
            (self.get("files.example", "/get?id=7"), "files.example/get?id=7"),
            (ask(self.port, "/", b"form", {"Host": "bad.example"}), "bad.example"),
        ]:
            self.assertEqual((answer.status, answer.headers["X-Urlsieve-Rule"]), (403, rule))
        self.assertIn(self.get("files.example#", "/kit").status, [400, 403])

        swap_under_load(self.install, self.is_blocked)
        self.service.process.terminate()
        self.service.process.wait()
        self.assertIn(self.get("ok.example").status, [500, 502])

    def test_nginx(self) -> None:
        with self.nginx():
            self.screens()

    def test_caddy(self) -> None:
        with self.caddy():
            self.screens()


if __name__ == "__main__":
    unittest.main()
