"""Runs the squid.conf lines of docs/squid.md in a real Squid, on loopback.

Squid allows only the names in its own hosts file, which all lead to the origin
server here, so it resolves and contacts nothing else.

Usage: real_squid.py PATH/TO/urlsieve
"""

import contextlib
import fcntl
import http.client
import http.server
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
NAMES = "ok.example bad.example www.bad.example files.example new.example"
RULES = """bad.example
files.example/kit
files.example/a%20b~[1]?q=<b>'x'
[2001:db8::1]
""" + f"files.example/{'%FF' * 2000}\n"
FEED = '<i>"feed"'
LOOPBACK = "127.0.0.1"


class Origin(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Length", "6")
        self.end_headers()
        self.wfile.write(b"origin")

    def log_message(self, format: str, *args: object) -> None:
        pass


class OriginServer(http.server.ThreadingHTTPServer):
    request_queue_size = 128


def expect(actual: object, wanted: object) -> None:
    assert actual == wanted, f"got {actual!r}, not {wanted!r}"


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def spare_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as spare:
        return int(spare.getsockname()[1])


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
        manual = (SOURCE / "docs/squid.md").read_text()
        lines = manual.split("```squid\n")[1].split("```")[0]
        lines = re.sub("/usr/bin|/var/lib/urlsieve(/metrics)?|/var/log/squid", str(folder), lines)
        shutil.copy(SOURCE / "tools/urlsieve/squid/ERR_URLSIEVE", folder)
        (folder / "hosts").write_text(f"{LOOPBACK} {NAMES}\n")
        (folder / "urlsieve.conf").write_text(lines)
        (folder / "squid.conf").write_text(f"""
visible_hostname proxy.test
http_port {LOOPBACK}:{self.port}
hosts_file {folder}/hosts
dns_nameservers {LOOPBACK}
udp_incoming_address {LOOPBACK}
pinger_enable off
pid_filename none
cache_log {folder}/cache.log
error_directory {folder}
cache deny all
shutdown_lifetime 0 seconds
acl known dstdomain -n {NAMES}
acl origin port {self.origin_port}
http_access deny !known
http_access allow localhost origin
http_access deny all
""")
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
    done = threading.Event()
    polls = 0

    def load() -> int:
        requests = 0
        while not done.is_set():
            expect(proxy.get("ok.example", f"/{requests}"), (200, "origin"))
            expect_listed(proxy.get("bad.example", f"/{requests}"), "bad.example")
            requests += 2
        return requests

    def new_name_gets(status: int) -> bool:
        nonlocal polls
        polls += 1
        return proxy.get("new.example")[0] == status

    swaps = [(RULES + "new.example\n", 403), (RULES, 200)] * 4
    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(load) for _ in range(4)]
        try:
            for rules, status in swaps:
                proxy.compile(rules)
                wait_until(lambda: new_name_gets(status))
        finally:
            done.set()
    requests = polls + sum(client.result() for client in clients)
    print(f"{requests} requests through {len(swaps)} swaps")
    return requests


def main(program: str) -> int:
    squid = shutil.which("squid", path=os.environ["PATH"] + ":/usr/sbin")
    if squid is None:
        print("Skipped: squid is not installed")
        return 77
    with tempfile.TemporaryDirectory() as name, OriginServer((LOOPBACK, 0), Origin) as origin:
        threading.Thread(target=origin.serve_forever, daemon=True).start()
        folder = Path(name)
        if os.geteuid() == 0:
            folder.chmod(0o777)  # Squid then runs as a user of its own.
        shutil.copy(program, folder / "urlsieve")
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
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
