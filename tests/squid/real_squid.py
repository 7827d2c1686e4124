"""Runs the squid.conf lines of docs/guides/proxy.md in a real Squid, on loopback."""

import contextlib
import fcntl
import http.client
import os
import re
import shutil
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

from programs import (
    LOOPBACK,
    SOURCE,
    Origin,
    built,
    installed,
    manual_block,
    open_folder,
    spare_port,
    squid_config,
    swap_under_load,
    wait_until,
)

RULES = """bad.example
files.example/kit
files.example/a%20b~[1]?q=<b>'x'
[2001:db8::1]
""" + f"files.example/{'%FF' * 2000}\n"
FEED = '<i>"feed"'


def expect(actual: object, wanted: object) -> None:
    assert actual == wanted, f"got {actual!r}, not {wanted!r}"


class Proxy:
    def __init__(self, folder: Path, origin_port: int) -> None:
        self.folder = folder
        self.origin_port = origin_port
        self.port = spare_port()

    def compile(self, rules: str) -> None:
        subprocess.run(
            ["./urlsieve", "compile", f"{FEED}=-", "-o", "blocklist.sieve"],
            input=rules.encode(),
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            umask=0o022,
            check=True,
        )

    def configure(self) -> Path:
        folder = self.folder
        manual = (SOURCE / "docs/guides/proxy.md").read_text()
        lines = manual_block("guides/proxy.md", "squid")
        lines = re.sub("/usr/bin|/var/lib/urlsieve(/metrics)?|/var/log/squid", str(folder), lines)
        shutil.copy(SOURCE / "tools/urlsieve/squid/ERR_URLSIEVE", folder)
        (folder / "urlsieve.conf").write_text(lines)
        config = squid_config(folder, self.port, self.origin_port)
        (folder / "squid.conf").write_text(f"{config}error_directory {folder}\n")
        # As in Squid 6 and 7, that file lets localhost through before any include.
        edit = next(line for line in manual.splitlines() if line.startswith("sudo sed"))
        edit = edit.removeprefix("sudo ").replace("/etc/squid", str(folder))
        subprocess.run(edit, shell=True, check=True)
        return folder / "squid.conf"

    def is_listening(self) -> bool:
        log = self.folder / "cache.log"
        return log.exists() and "Accepting HTTP" in log.read_text()

    def ask(self, method: str, target: str) -> tuple[int, str]:
        """An accepted CONNECT gives what the origin says through the tunnel."""
        with socket.create_connection((LOOPBACK, self.port), 60) as connection:
            connection.sendall(f"{method} {target} HTTP/1.0\r\n\r\n".encode())
            response = http.client.HTTPResponse(connection)
            response.begin()
            if method == "CONNECT" and response.status == 200:
                connection.sendall(b"GET / HTTP/1.0\r\n\r\n")
            return response.status, response.read().decode()

    def get(self, host: str, path: str = "/") -> tuple[int, str]:
        return self.ask("GET", f"http://{host}:{self.origin_port}{path}")

    def connect(self, host: str) -> tuple[int, str]:
        return self.ask("CONNECT", f"{host}:{self.origin_port}")

    def metric(self, name: str) -> int:
        path = self.folder / "urlsieve.prom"
        text = path.read_text() if path.exists() else ""
        return sum(map(int, re.findall(rf"^urlsieve_{name}\b.* (\d+)$", text, re.M)))


@contextlib.contextmanager
def running(squid: str, proxy: Proxy) -> Iterator[None]:
    name = f"urlsieve{os.getpid()}"
    process = subprocess.Popen([squid, "-N", "-n", name, "-f", proxy.configure()])
    try:
        wait_until(lambda: process.poll() is not None or proxy.is_listening())
        expect(process.poll(), None)
        yield
    except BaseException:
        print((proxy.folder / "cache.log").read_text()[-4000:])
        raise
    finally:
        process.terminate()
        process.wait()


def expect_listed(answer: tuple[int, str], rule: str) -> None:
    expect(answer[0], 403)
    assert f"Listed: {rule}" in answer[1], answer[1]


def denies_until_there_is_a_database(proxy: Proxy) -> None:
    expect(proxy.get("ok.example")[0], 403)
    proxy.compile(RULES)
    wait_until(lambda: proxy.metric("ready") == 2)
    expect(proxy.metric("declined_total"), 3)


def blocks_the_listed_and_passes_the_rest(proxy: Proxy) -> int:
    passed = [
        proxy.get("ok.example"),
        proxy.get("files.example", "/kitten"),
        proxy.get("files.example", "/kit%3Fx"),
        proxy.connect("ok.example"),
        proxy.connect("files.example"),
    ]
    expect([(status, body[-6:]) for status, body in passed], [(200, "origin")] * 5)
    listed = [
        (proxy.get("WWW.Bad.Example.", "/x"), "bad.example (&lt;i&gt;&quot;feed&quot;)"),
        (proxy.get("files.example", "/x/../%6Bit/a.exe"), "files.example/kit"),
        (proxy.get("files.example", "/a%20b~[1]?q=<b>'x'"), "files.example/a%20b~[1]?q=&lt;b&gt;"),
        (proxy.get("files.example", "/" + "%FF" * 2000), "files.example/%FF%FF"),
        (proxy.connect("www.bad.example"), "bad.example"),
        (proxy.connect("[2001:db8::1]"), "[2001:db8::1]"),
    ]
    for answer, rule in listed:
        expect_listed(answer, rule)
    ambiguous = [proxy.get(r"ok.example\a.bad.example"), proxy.connect("ok.example/.bad.example")]
    for status, body in ambiguous:
        assert status == 403 and "could not be checked" in body, body
    return len(passed) + len(listed) + len(ambiguous)


def node_exporter_serves_the_metrics(proxy: Proxy) -> None:
    exporter = shutil.which("prometheus-node-exporter")
    if exporter is None:
        print("Skipped: prometheus-node-exporter is not installed")
        return
    port = spare_port()
    options = ["--collector.disable-defaults", "--collector.textfile", "--log.level=error"]
    options += [f"--collector.textfile.directory={proxy.folder}"]
    options += [f"--web.listen-address={LOOPBACK}:{port}"]
    user = "prometheus" if os.geteuid() == 0 else None
    groups: list[str] | None = [] if user else None
    text = ""

    def has_answered() -> bool:
        nonlocal text
        with contextlib.suppress(ConnectionRefusedError):
            connection = http.client.HTTPConnection(LOOPBACK, port)
            connection.request("GET", "/metrics")
            text = connection.getresponse().read().decode()
        return text != ""

    process = subprocess.Popen([exporter, *options], user=user, group=user, extra_groups=groups)
    try:
        wait_until(has_answered)
    finally:
        process.terminate()
        process.wait()
    for line in ["node_textfile_scrape_error 0", 'urlsieve_ready{helper="2"} 1']:
        assert line in text.splitlines(), text


def swapping_under_load_fails_no_request(proxy: Proxy) -> int:
    def is_blocked(host: str) -> bool:
        answer = proxy.get(host)
        if answer != (200, "origin"):
            expect_listed(answer, host)
        return answer[0] == 403

    return swap_under_load(proxy.compile, is_blocked, RULES, swaps=8)


def main() -> None:
    squid = installed("squid")
    with open_folder() as folder, Origin() as origin:
        shutil.copy(built("bin/urlsieve"), folder)
        proxy = Proxy(folder, origin.server_port)
        with running(squid, proxy):
            denies_until_there_is_a_database(proxy)
            requests = blocks_the_listed_and_passes_the_rest(proxy)
            requests += swapping_under_load_fails_no_request(proxy)
            node_exporter_serves_the_metrics(proxy)

        with open(folder / "urlsieve.prom.lock", "r+b") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX, 0, 1)  # Waits for the helpers to end.
        expect(proxy.metric("urls_total"), requests)
        logged = r'"blocked bad.example (<i>\"feed\")"'
        wait_until(lambda: logged in (folder / "access.log").read_text())
        assert "exited" not in (folder / "cache.log").read_text()


if __name__ == "__main__":
    main()
