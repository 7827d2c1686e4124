"""Runs the lines of docs/icap.md in a real Squid and a real c-icap."""

import gzip
import http.client
import os
import re
import shutil
import unittest
import zlib

from programs import (
    Answer,
    DatabaseTest,
    Origin,
    Page,
    ask,
    built,
    installed,
    manual_block,
    running,
    spare_port,
    squid_config,
    swap_under_load,
    zipped,
)

SQUID, C_ICAP = installed("squid"), installed("c-icap")
LINK = b"see http://bad.example/x"


class Icap(DatabaseTest):
    origin: Origin
    port: int

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        folder, cls.port, icap_port = cls.folder, spare_port(), spare_port()
        cls.origin = cls.enterClassContext(Origin())
        shutil.copy(built("lib/srv_urlsieve.so"), folder)
        lines = re.sub("/var/lib/urlsieve|/usr/lib/c_icap", str(folder), manual_block("icap.md", "c-icap"))
        (folder / "c-icap.conf").write_text(
            f"PidFile {folder}/pid\nCommandsSocket {folder}/ctl\nServerLog {folder}/icap.log\nAccessLog /dev/null\n"
            "StartServers 2\nMinSpareThreads 1\n"
            + lines.replace(":1344", f":{icap_port}")
            + "urlsieve.MaxBodySize 2M\n"
        )
        cls.enterClassContext(running([C_ICAP, "-N", "-f", folder / "c-icap.conf"], icap_port))
        lines = manual_block("icap.md", "squid").replace(":1344", f":{icap_port}")
        config = squid_config(folder, cls.port, cls.origin.server_port) + "access_log none\n" + lines
        (folder / "squid.conf").write_text(config)
        cls.enterClassContext(running([SQUID, "-N", "-n", f"icap{os.getpid()}", "-f", folder / "squid.conf"], cls.port))

    def get(self, host: str, path: str = "/", body: bytes | None = None, **headers: str) -> Answer:
        return ask(self.port, f"http://{host}:{self.origin.server_port}{path}", body, headers)

    def download(self, page: Page, **headers: str) -> Answer:
        self.origin.pages["/file"] = page
        return self.get("ok.example", "/file", None, **headers)

    def blocks(self, answer: Answer, text: str) -> None:
        self.assertEqual(answer.status, 403)
        self.assertIn(text, answer.body.decode())

    def test_requests(self) -> None:
        for answer in [self.get("ok.example"), self.get("files.example", "/get?id=8"), self.get("watched.example")]:
            self.assertEqual((answer.status, answer.body), (200, b"origin"))
        form = bytes(300_000)
        self.assertEqual(self.get("ok.example", "/", form).body, form)
        self.blocks(self.get("files.example", "/get?id=7"), "files.example/get?id=7")
        self.blocks(self.get("bad.example", "/", form), "bad.example")
        self.assertEqual(ask(self.port, f"bad.example:{self.origin.server_port}", method="CONNECT").status, 403)

    def test_text_stays_text(self) -> None:
        answer = self.download(Page(zipped({"<script>.txt": LINK})))
        self.blocks(answer, "&lt;script&gt;.txt")
        self.blocks(answer, "&lt;b&gt;stealer")

    def test_downloads(self) -> None:
        filler = b"filler " * 200_000
        for page in [Page(b""), Page(b"http://ok.example/"), Page(filler), Page(filler, has_length=False)]:
            answer = self.download(page)
            self.assertEqual((answer.status, answer.body == page.body), (200, True))
        for page in [
            Page(LINK),
            Page(LINK + b" " + filler),
            Page(zipped({"note.txt": LINK})),
            Page(gzip.compress(LINK * 9), {"Content-Encoding": "gzip"}),
            Page(zlib.compress(LINK * 9), {"Content-Encoding": "deflate"}),
        ]:
            self.blocks(self.download(page), "http://bad.example/x")

    def test_a_large_download_with_a_late_link_is_cut_off(self) -> None:
        body = b"filler " * 200_000 + LINK
        for _ in range(12):  # Squid gives up on a service after ten failures.
            self.assertRaises(http.client.IncompleteRead, self.download, Page(body))
        self.assertLess(len(self.download(Page(body, has_length=False)).body), 400)
        self.assertIn("blocked bad.example", (self.folder / "icap.log").read_text())
        self.assertEqual(self.get("ok.example").status, 200)

    def test_what_cannot_be_read_does_not_pass(self) -> None:
        self.blocks(self.download(Page(bytes(3 << 20))), "over the limit")
        self.assertLess(len(self.download(Page(bytes(3 << 20), has_length=False)).body), 1000)
        self.blocks(self.download(Page(zipped({"a": LINK})[:45])), "could not be checked")
        self.blocks(self.download(Page(b"x", {"Content-Encoding": "new"})), "Content-Encoding")
        self.blocks(self.download(Page(LINK), Range="bytes=0-9"), "only a range")

    def test_a_swap_under_load_fails_no_request(self) -> None:
        def is_blocked(host: str) -> bool:
            answer = self.get(host)
            self.assertTrue(answer.body == b"origin" or b"is blocked" in answer.body, answer)
            return answer.status == 403

        swap_under_load(self.install, is_blocked)


if __name__ == "__main__":
    unittest.main()
