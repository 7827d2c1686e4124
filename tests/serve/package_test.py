"""The Python package."""

import contextlib
import io
import json
import multiprocessing
import subprocess
import unittest

import urlsieve
from programs import (
    LOOPBACK,
    RULES,
    DatabaseTest,
    Origin,
    Page,
    built,
    mail_with,
    manual_block,
    swap_under_load,
    wait_until,
    zipped,
)

shared: urlsieve.Screener


def verdict_in_child(url: str) -> str:
    return shared.check(url).verdict


class Package(DatabaseTest):
    def setUp(self) -> None:
        self.install(RULES)
        self.screener = urlsieve.Screener(self.database, reload_interval=0.01)

    def test_gives_what_the_command_does(self) -> None:
        urls = ["http://ok.example/", "WWW.bad.example/é", "files.example/get?id=7", "watched.example", "mailto:x"]
        command = [str(built("bin/urlsieve")), "check", "--json", "-d", str(self.database), *urls]
        wanted = [json.loads(line) for line in subprocess.run(command, capture_output=True).stdout.splitlines()]
        results = [self.screener.check(url) for url in urls]
        self.assertEqual(
            [(result.verdict, result.rule, list(result.feeds)) for result in results],
            [(each["verdict"], each["rule"], each["feeds"]) for each in wanted],
        )
        self.assertEqual([result.passes for result in results], [True, False, False, True, False])
        self.assertEqual(results[1].listings[0].threat, "<b>stealer</b>")
        self.assertEqual(self.screener.check_many(urls * 9000), results * 9000)
        self.assertEqual(self.screener.check_many(url.encode() for url in urls), results)
        self.assertEqual(self.screener.check("bad.example/\udcff").verdict, "blocked")
        self.assertEqual(self.screener.counters()["urls"], 9002 * len(urls) + 1)

    def test_raises_ordinary_exceptions(self) -> None:
        self.assertRaisesRegex(FileNotFoundError, "absent", urlsieve.Screener, self.folder / "absent")
        self.assertRaisesRegex(ValueError, "listed.txt", urlsieve.Screener, self.folder / "listed.txt")
        self.assertRaisesRegex(ValueError, "a.test", urlsieve.Screener, self.database, wrappers=["a.test"])
        self.assertRaisesRegex(ValueError, "scheme", urlsieve.canonicalize, "mailto:x")
        self.assertRaisesRegex(TypeError, "item 1 .* float", self.screener.check_many, ["a", float("nan")])
        self.assertRaisesRegex(TypeError, "sequence", self.screener.check_many, "bad.example")
        self.assertRaisesRegex(TypeError, "passes", bool, self.screener.check("ok.example"))

    def test_scans(self) -> None:
        archive = zipped({"note.txt": b"see http://bad.example/x"})
        (finding,) = self.screener.scan(mail_with(archive)).findings
        self.assertEqual((finding.part, finding.offset, finding.result.rule), ("a.zip > note.txt", 4, "bad.example"))
        self.assertEqual(self.screener.scan(memoryview(archive)[:45])[:2], ("maybe", False))

    def test_compiles_and_reloads(self) -> None:
        screener = urlsieve.Screener(self.database)
        feed = self.folder / "new.csv"
        feed.write_text("a,b\nnew.example,other.example\n")
        (report,) = urlsieve.compile(urlsieve.Feed(feed, column="a"), self.database, accept_dropped=True, accept_shrunk=True)
        self.assertEqual((report.name, report.rules), ("new.csv", 1))
        self.assertEqual(screener.check("new.example").verdict, "clean")
        self.assertEqual([screener.reload(), screener.reload()], [True, False])
        self.assertEqual(screener.check("new.example").verdict, "blocked")
        self.database.unlink()

    def test_filters(self) -> None:
        keys = [f"key {n}" for n in range(1000)]
        blooms = [urlsieve.ClassicFilter(1000), urlsieve.SlicedFilter(1000), urlsieve.ScalableFilter()]
        for bloom in blooms:
            bloom.update(keys)
        for each in [*blooms, urlsieve.RibbonFilter(keys)]:
            loaded = urlsieve.Filter.from_bytes(bytes(each))
            self.assertIs(type(loaded), type(each))
            self.assertTrue(all(loaded.may_contain_many(keys)))
            self.assertLess(sum(f"other {n}" in loaded for n in range(1000)), 30)

    def test_children_of_a_fork_check_and_reload(self) -> None:
        global shared
        shared = self.screener
        with multiprocessing.get_context("fork").Pool(2) as pool:
            self.assertEqual(pool.map(verdict_in_child, ["bad.example", "new.example"]), ["blocked", "clean"])
            self.install(RULES + "new.example\n")
            wait_until(lambda: pool.apply(verdict_in_child, ["new.example"]) == "blocked")

    def test_releases_the_gil(self) -> None:
        """The server is a thread of this process, so it could not answer otherwise."""
        with Origin() as origin:
            origin.pages["/db"] = Page(self.database.read_bytes(), {"ETag": '"1"'})
            url = f"http://{LOOPBACK}:{origin.server_port}/db"
            self.assertEqual(urlsieve.Screener(url).check("bad.example").verdict, "blocked")
            self.assertEqual(urlsieve.Screener(url).check_many(["bad.example"])[0].verdict, "blocked")
            self.assertEqual(urlsieve.Screener(url).scan(b"www.bad.example").verdict, "blocked")

    def test_a_swap_under_load_fails_no_request(self) -> None:
        def is_blocked(host: str) -> bool:
            verdict = self.screener.check_many([host])[0].verdict
            self.assertIn(verdict, ["blocked", "clean"])
            return verdict == "blocked"

        swap_under_load(self.install, is_blocked)

    def test_the_samples_run(self) -> None:
        (self.folder / "feed.txt").write_text("bad.example\n")
        (self.folder / "mail.eml").write_bytes(mail_with(zipped({"note.txt": b"http://bad.example/"})))
        with contextlib.chdir(self.folder), contextlib.redirect_stdout(io.StringIO()) as out:
            exec(manual_block("python.md", "python"), {})
        self.assertIn("blocked bad.example", out.getvalue())


if __name__ == "__main__":
    unittest.main()
