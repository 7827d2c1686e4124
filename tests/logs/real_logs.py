"""`urlsieve hunt` reports just the lines that a plain script finds, in logs that real programs wrote."""

import json
import os
import random
import subprocess
import unittest
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from programs import (
    LOOPBACK,
    NAMES,
    DatabaseTest,
    Origin,
    ask,
    built,
    installed,
    nginx_command,
    running,
    spare_port,
    squid_config,
)

SQUID, NGINX = installed("squid"), installed("nginx")

Request = tuple[str, str]  # A host and a path.


def is_under(host: str, name: str) -> bool:
    return f".{host}".endswith(f".{name}")


def sensor_requests(log: Path) -> Iterator[tuple[int, Request]]:
    names: list[str] = []
    for number, line in enumerate(log.read_text().splitlines(), 1):
        if line.startswith("#fields"):
            names = line.split("\t")[1:]
        if line.startswith("#"):
            continue
        record = dict(zip(names, line.split("\t"))) if names else json.loads(line)
        web, dns, tls = (record.get(kind, {}) for kind in ["http", "dns", "tls"])
        if "event_type" in record:
            host, path = web.get("hostname") or dns.get("rrname") or tls.get("sni"), web.get("url", "/")
        else:
            host, path = record.get("host"), record.get("uri", "/")
        if "://" in path[:8]:  # As a proxy is asked.
            url = urlsplit(path)
            host, path = url.scheme == "http" and url.hostname, url.path
        if host:
            yield number, (host.lower().split(":")[0], path)


class RealLogs(DatabaseTest):
    def hunt(self, log: Path, rules: list[str]) -> list[int]:
        (self.folder / "rules").write_text("\n".join(rules))
        command: list[str | Path] = [built("bin/urlsieve"), "hunt", "--json", "--block", self.folder / "rules", log]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1, done.stderr)
        return [json.loads(line)["line"] for line in done.stdout.splitlines()]

    def agrees(self, log: Path, requests: list[tuple[int, Request]]) -> None:
        for seed in range(10):
            choose = random.Random(seed)
            name = choose.choice(requests)[1][0]
            site, path = choose.choice(requests)[1]
            folder = path.split("?")[0].rsplit("/", 1)[0].lower()
            wanted = [
                number
                for number, (host, target) in requests
                if is_under(host, name) or is_under(host, site) and f"{target.split('?')[0]}/".lower().startswith(f"{folder}/")
            ]
            self.assertEqual(self.hunt(log, [name, site + folder]), wanted, (log, name, site, folder))

    def send_traffic(self, port: int, origin: str = "") -> list[tuple[int, Request]]:
        choose = random.Random(1)
        paths = ["/", "/a/b", "/a/c/d?e=f/g", "/ab/c", '/q/"x"', "/A/b"]
        requests = [(choose.choice(NAMES.split()), choose.choice(paths)) for _ in range(100)]
        for host, path in requests:
            target = f"http://{host}:{origin}{path}" if origin else path
            self.assertEqual(ask(port, target, None, {"Host": host, "Referer": "http://ok.example/"}).status, 200)
        return list(enumerate(requests, 1))

    def test_zeek_and_suricata(self) -> None:
        if "URLSIEVE_TEST_DATA" not in os.environ:
            self.skipTest("URLSIEVE_TEST_DATA is not set")
        for name in ["zeek-http.log", "zeek-http.json", "suricata-eve.json"]:
            log = Path(os.environ["URLSIEVE_TEST_DATA"], "logs", name)
            self.agrees(log, list(sensor_requests(log)))

    def test_squid(self) -> None:
        port, log, config = spare_port(), self.folder / "squid.log", self.folder / "squid.conf"
        with Origin() as origin:
            # Squid would log the connection that finds out whether it listens.
            lines = f"acl get method GET\naccess_log stdio:{log} squid get\n"
            config.write_text(squid_config(self.folder, port, origin.server_port) + lines)
            with running([SQUID, "-N", "-n", f"logs{os.getpid()}", "-f", config], port):
                requests = self.send_traffic(port, str(origin.server_port))
        self.agrees(log, requests)

    def test_nginx(self) -> None:
        port, log = spare_port(), self.folder / "nginx.log"
        combined = """'$host $remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent "$http_referer"'"""
        lines = f"log_format hosts {combined}; server {{ listen {LOOPBACK}:{port}; access_log {log} hosts; return 200; }}"
        with running(nginx_command(NGINX, self.folder, lines), port):
            requests = self.send_traffic(port)
        self.agrees(log, requests)


if __name__ == "__main__":
    unittest.main()
