"""Runs the plug-in in a real rspamd that has no other module, and so no network checks."""

import os
import shutil
import subprocess
import unittest

from programs import (
    LOOPBACK,
    SOURCE,
    DatabaseTest,
    ask,
    installed,
    mail_with,
    manual_block,
    running,
    serving,
    spare_port,
    swap_under_load,
    zipped,
)

RSPAMD = installed("rspamd")


class Rspamd(DatabaseTest):
    def symbols(self, link: str, size: int | None = None) -> dict[str, list[str]]:
        answer = ask(self.port, "/checkv2", mail_with(zipped({"note.txt": link.encode()})[:size]))
        return {name: symbol["options"] for name, symbol in answer.json["symbols"].items()}

    def setUp(self) -> None:
        folder, self.port = self.folder, spare_port()
        self.service = self.enterContext(serving("-d", self.database))
        (folder / "plugins.d").mkdir()
        shutil.copy(SOURCE / "tools/rspamd/urlsieve.lua", folder / "plugins.d")
        (folder / "tlds").write_text("example\n")
        (folder / "rspamd.conf").write_text(
            f"""
            options {{
              filters = ""; url_tld = "{folder}/tlds"; tempdir = "{folder}"; hs_cache_dir = "{folder}";
              disable_hyperscan = true;
              dns {{ nameserver = ["{LOOPBACK}:{spare_port()}"]; }}
            }}
            logging {{ type = "file"; filename = "{folder}/log"; level = "error"; }}
            actions {{ reject = 15; }}
            modules {{ path = "{folder}/plugins.d/"; }}
            worker "normal" {{ bind_socket = "{LOOPBACK}:{self.port}"; count = 1; }}
            """
            + manual_block("guides/mail.md", "ucl").replace("127.0.0.1:8787", self.service.address)
        )
        user = ["-u", "nobody", "-g", "nogroup"] if os.geteuid() == 0 else []
        command = [RSPAMD, "--no-fork", *user, "-c", str(folder / "rspamd.conf"), f"--var=DBDIR={folder}"]
        self.enterContext(running(command, self.port, stderr=subprocess.DEVNULL))

    def test_marks_mail(self) -> None:
        self.assertEqual(self.symbols("http://ok.example/"), {})
        self.assertEqual(self.symbols("http://bad.example/"), {"URLSIEVE_BLOCKED": ["bad.example %3Cb>stealer%3C/b>"]})
        self.assertEqual(self.symbols("http://watched.example/"), {"URLSIEVE_FLAGGED": ["watched.example"]})
        self.assertEqual(list(self.symbols("http://ok.example/", size=45)), ["URLSIEVE_UNSURE"])

        def is_blocked(host: str) -> bool:
            names = list(self.symbols(f"http://{host}/"))
            self.assertIn(names, [[], ["URLSIEVE_BLOCKED"]])
            return bool(names)

        swap_under_load(self.install, is_blocked)
        self.service.process.terminate()
        self.service.process.wait()
        self.assertEqual(list(self.symbols("http://bad.example/")), ["URLSIEVE_FAIL"])


if __name__ == "__main__":
    unittest.main()
