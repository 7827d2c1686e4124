"""What each endpoint of `urlsieve serve` answers. Every answer is held to docs/openapi.yaml."""

import json
import subprocess
import unittest
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import jsonschema  # type: ignore[import]
import yaml  # type: ignore[import]
from programs import (
    SOURCE,
    Answer,
    DatabaseTest,
    ask,
    built,
    compile_rules,
    mail_with,
    serving,
    swap_under_load,
    wait_until,
    zipped,
)

API = yaml.safe_load((SOURCE / "docs/openapi.yaml").read_text())


def resolved(node: Any) -> Any:
    return API["components"]["responses"][node["$ref"].split("/")[-1]] if "$ref" in node else node


def ask_api(port: int, target: str, body: bytes | None = None, headers: Mapping[str, str] = {}) -> Answer:
    answer = ask(port, target, body, headers)
    responses = API["paths"][target.split("?")[0]]["get" if body is None else "post"]["responses"]
    described = resolved(responses[str(answer.status)])
    for name in answer.headers:
        assert not name.startswith("X-") or name in described["headers"], name
    if answer.body:
        schema = described["content"][answer.headers.get_content_type()]["schema"]
        value = answer.json if answer.headers.get_content_subtype() == "json" else answer.body.decode()
        jsonschema.validate(value, {**schema, "components": API["components"]})
    return answer


def query(url: str) -> str:
    return "/check?" + urlencode({"url": url})


def batch(urls: list[str]) -> bytes:
    return json.dumps({"urls": urls}).encode()


class Endpoints(DatabaseTest):
    port: int

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.port = cls.enterClassContext(serving("-d", cls.database)).port

    def refuses(self, answer: Answer, status: int, cause: str) -> None:
        self.assertEqual(answer.status, status)
        self.assertIn(cause, answer.json["error"])

    def test_check_gives_what_the_command_does(self) -> None:
        urls = ["http://ok.example/", "WWW.bad.example/a b+c", "files.example/get?id=7", "files.example/get?id=7%38"]
        urls += ["watched.example", "mailto:x", 'http://ok.example/"\\\x7f\x1bé', "http://files.example/%6Bit"]
        command = [str(built("bin/urlsieve")), "check", "--json", "-d", str(self.database), *urls]
        lines = subprocess.run(command, stdout=subprocess.PIPE).stdout.splitlines(keepends=True)
        self.assertEqual([ask_api(self.port, query(url)).body for url in urls], lines)
        wanted = [json.loads(line) for line in lines]
        self.assertEqual([result["url"] for result in wanted], urls)
        self.assertEqual({result["verdict"] for result in wanted}, {"clean", "blocked", "flagged", "invalid"})
        self.assertEqual(ask_api(self.port, "/check", batch(urls)).json, {"results": wanted})
        self.assertEqual(ask(self.port, "/check", batch(urls * 300)).json, {"results": wanted * 300})
        self.assertEqual(ask_api(self.port, "/check", batch([])).json, {"results": []})

    def test_a_query_that_could_hide_part_of_the_url_is_refused(self) -> None:
        for target in ["/check", "/check?u=x", "/check?url=files.example/get?x=1&id=7", "/check?url=a&url=b"]:
            self.refuses(ask_api(self.port, target), 400, "url=URL")

    def test_a_bad_batch_is_refused_with_the_cause(self) -> None:
        for body, status, cause in [
            (b"", 400, "not JSON"),
            (b'{"urls": ["a"]', 400, "not JSON"),
            (b'{"urls": ["a"]} {}', 400, "not JSON"),
            (b'{"urls": ["\xff"]}', 400, "UTF-8"),
            (b"[" * 100_000 + b"]" * 100_000, 400, "not JSON"),
            (b'["a"]', 400, "must be"),
            (b'{"urls": "a"}', 400, "must be"),
            (b'{"urls": [], "urls": ["bad.example"]}', 400, "must be"),
            (b'{"urls": ["a", 1]}', 400, "urls[1] is not a string"),
            (batch(["a"] * 100_001), 413, "100000 URLs"),
        ]:
            with self.subTest(body=body[:40]):
                self.refuses(ask_api(self.port, "/check", body), status, cause)

    def test_scan(self) -> None:
        archive = zipped({"note.txt": b"see http://bad.example/x"})
        scan = ask_api(self.port, "/scan", mail_with(archive)).json
        (finding,) = scan["findings"]
        self.assertEqual((scan["verdict"], finding["rule"], finding["part"]), ("blocked", "bad.example", "a.zip > note.txt"))
        self.assertEqual(ask_api(self.port, "/scan", zipped({"a": b"http://ok.example/"})).json["verdict"], "clean")
        scan = ask_api(self.port, "/scan", archive[:45]).json
        self.assertEqual((scan["verdict"], bool(scan["unread"])), ("maybe", True))
        scan = ask(self.port, "/scan", b"http://watched.example/ " * 1500 + b"http://bad.example/").json
        self.assertEqual((scan["verdict"], len(scan["findings"]), scan["omitted"]), ("blocked", 1001, 500))

    def test_a_scan_of_no_bare_file_is_refused(self) -> None:
        self.refuses(ask(self.port, "/scan", method="POST"), 411, "Content-Length")
        self.refuses(ask_api(self.port, "/scan", b"x", {"Content-Encoding": "br"}), 415, "Content-Encoding")
        self.refuses(ask_api(self.port, "/scan", b"x", {"Content-Type": "multipart/form-data; boundary=b"}), 415, "form")

    def test_auth(self) -> None:
        def original(url: str) -> dict[str, str]:
            return {"X-Original-URL": url}

        def forwarded(host: str, path: str = "/") -> dict[str, str]:
            return {"X-Forwarded-Proto": "https", "X-Forwarded-Host": host, "X-Forwarded-Uri": path}

        cases: list[tuple[dict[str, str], int, str, str | None]] = [
            (original("http://ok.example/"), 204, "clean", None),
            (original("ok.example:443"), 204, "clean", None),
            (original("http://watched.example/"), 204, "flagged", "watched.example"),
            (original("http://bad.example/"), 403, "blocked", "bad.example"),
            (forwarded("ok.example:8443"), 204, "clean", None),
            (forwarded("files.example", "/get?id=7"), 403, "blocked", "files.example/get?id=7"),
            (original("http://ok.example/") | forwarded("ok.example"), 204, "clean", None),
            (original("http://ok.example/") | forwarded("bad.example"), 403, "blocked", "bad.example"),
            (original("http://bad.example/") | forwarded("ok.example"), 403, "blocked", "bad.example"),
            ({}, 403, "invalid", None),
            ({"X-Forwarded-Host": "ok.example"}, 403, "invalid", None),
            (original(""), 403, "invalid", None),
            (original("/ok.example"), 403, "invalid", None),
            (original("gopher://ok.example/"), 403, "invalid", None),
            (original("http://files.example#/kit"), 403, "invalid", None),
            (original("http://bad.example:80@ok.example/"), 403, "invalid", None),
            (forwarded("ok.example/.bad.example"), 403, "invalid", None),
            (forwarded("bad.example,ok.example"), 403, "invalid", None),
            (forwarded("bad.example", "@ok.example/"), 403, "invalid", None),
        ]
        for headers, status, verdict, rule in cases:
            with self.subTest(headers=headers):
                answer = ask_api(self.port, "/auth", None, headers)
                got = answer.status, answer.headers["X-Urlsieve-Verdict"], answer.headers["X-Urlsieve-Rule"]
                self.assertEqual(got, (status, verdict, rule))

    def test_headers_stay_short_and_plain(self) -> None:
        long = "files.example/" + "%FF" * 3000
        compile_rules(self.folder / "odd.sieve", f"# urlsieve rules\n{long}\tthreat=é\x85\n")
        with serving("-d", self.folder / "odd.sieve") as service:
            headers = ask_api(service.port, "/auth", None, {"X-Original-URL": long}).headers
        self.assertEqual(headers["X-Urlsieve-Rule"], long[:1000] + "...")
        self.assertTrue(headers["X-Urlsieve-Threat"].startswith("%C3%A9"))

    def test_nothing_passes_until_there_is_a_database(self) -> None:
        with serving("-d", self.folder / "late.sieve") as service:
            self.assertEqual(ask_api(service.port, "/health").status, 503)
            self.assertEqual(ask_api(service.port, query("ok.example")).json["verdict"], "maybe")
            denial = ask_api(service.port, "/auth", None, {"X-Original-URL": "ok.example"})
            self.assertEqual((denial.status, denial.headers["X-Urlsieve-Verdict"]), (403, "maybe"))
            self.assertNotIn("late.sieve", f"{denial.headers}{denial.body!r}")
            compile_rules(self.folder / "late.sieve")
            wait_until(lambda: ask_api(service.port, "/health").status == 200)
            self.assertEqual(ask_api(service.port, query("ok.example")).json["verdict"], "clean")

    def test_metrics(self) -> None:
        with serving("-d", self.database) as service:
            ask(service.port, query("bad.example"))
            ask(service.port, "/check", batch(["bad.example", "ok.example", "watched.example"]))
            ask(service.port, "/auth", None, {"X-Original-URL": "bad.example"})
            lines = ask_api(service.port, "/metrics").body.decode().splitlines()
        for line in [
            "# TYPE urlsieve_urls_total counter",
            "urlsieve_urls_total 5",
            "urlsieve_blocked_total 3",
            'urlsieve_feed_hits_total{feed="listed.txt"} 3',
            'urlsieve_feed_hits_total{feed="watched.txt"} 1',
            'urlsieve_http_responses_total{code="200"} 2',
            'urlsieve_http_responses_total{code="403"} 1',
            "urlsieve_ready 1",
        ]:
            self.assertIn(line, lines)

    def test_token(self) -> None:
        token = "0123456789abcdef"
        (self.folder / "token").write_text(token + "\n")
        with serving("-d", self.database, "--token-file", self.folder / "token") as service:
            for target, body in [(query("a"), None), ("/check", batch([])), ("/auth", None), ("/metrics", None)]:
                for value in ["", "Bearer", f"Bearer {token[:-1]}", f"Bearer {token[:-1]}x", f"Basic {token}"]:
                    self.refuses(ask_api(service.port, target, body, {"Authorization": value}), 401, "token")
            headers = {"Authorization": f"bearer {token}", "Host": "sieve.example"}
            self.assertEqual(ask_api(service.port, query("a"), None, headers).status, 200)
            self.assertEqual(ask_api(service.port, "/health").status, 200)

    def test_a_web_page_cannot_use_a_service_with_no_token(self) -> None:
        self.refuses(ask_api(self.port, "/metrics", None, {"Host": "page.example:8787"}), 421, "Host")
        for host in ["localhost:8787", "127.0.0.1:8787", "[::1]:8787", "urlsieve"]:
            self.assertEqual(ask_api(self.port, "/metrics", None, {"Host": host}).status, 200)

    def test_other_paths_and_methods(self) -> None:
        self.refuses(ask(self.port, "/chec"), 404, "/chec")
        answer = ask(self.port, "/check", method="PUT")
        self.assertEqual((answer.status, answer.headers["Allow"]), (405, "GET, POST"))

    def test_a_swap_under_load_fails_no_request(self) -> None:
        def is_blocked(host: str) -> bool:
            one = ask(self.port, query(host)).json["verdict"]
            many = {result["verdict"] for result in ask(self.port, "/check", batch([host] * 50)).json["results"]}
            self.assertLessEqual(many | {one}, {"blocked", "clean"})
            return bool(one == "blocked")

        swap_under_load(self.install, is_blocked)


if __name__ == "__main__":
    unittest.main()
