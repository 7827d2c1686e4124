"""For tests that run urlsieve beside real programs, all on loopback."""

import contextlib
import email.message
import http.client
import http.server
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

SOURCE = Path(__file__).resolve().parents[2]
LOOPBACK = "127.0.0.1"

# The names that a proxy may reach. All lead to the origin server here.
NAMES = "ok.example bad.example www.bad.example files.example new.example watched.example"

RULES = """# urlsieve rules
bad.example\tthreat=<b>stealer</b>
files.example/kit
files.example/get?id=7
"""


def built(name: str) -> Path:
    """A file in the build folder, which CTest names."""
    return Path(os.environ["URLSIEVE_BUILD"], name)


def installed(name: str) -> str:
    """The path of a program. Without it, the test is skipped."""
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    if path is None:
        print(f"Skipped: {name} is not installed")
        sys.exit(77)
    return path


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def spare_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as spare:
        return int(spare.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def manual_block(page: str, language: str) -> str:
    """The first block of code in this language on a page of the manual."""
    return (SOURCE / "docs" / page).read_text().split(f"```{language}\n")[1].split("```")[0]


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content + b"\n" * 200)  # So that it is compressed.
    return buffer.getvalue()


def mail_with(attachment: bytes) -> bytes:
    mail = email.message.EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "a@sender.test", "b@receiver.test", "note"
    mail.set_content("See the attachment.")
    mail.add_attachment(attachment, "application", "zip", filename="a.zip")
    return bytes(mail)


def compile_rules(database: Path, rules: str = RULES) -> None:
    """The database also flags watched.example."""
    database.with_name("listed.txt").write_text(rules)
    database.with_name("watched.txt").write_text("watched.example\n")
    command: list[str | Path] = [built("bin/urlsieve"), "compile", "listed.txt", "--log", "watched.txt", "-o", database]
    subprocess.run(command, cwd=database.parent, stdout=subprocess.DEVNULL, umask=0o022, check=True)


@contextlib.contextmanager
def open_folder() -> Iterator[Path]:
    """A temporary folder, also for programs that leave root for a user of their own."""
    with tempfile.TemporaryDirectory() as name:
        if os.geteuid() == 0:
            os.chmod(name, 0o777)
        yield Path(name)


@contextlib.contextmanager
def running(command: Sequence[str | Path], port: int, **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Runs a server, and waits until it listens."""
    with subprocess.Popen(command, **options) as process:
        try:
            wait_until(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None, f"{command[0]} has ended"
            yield process
        finally:
            process.terminate()


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


def read_answer(connection: socket.socket, method: str = "GET") -> Answer:
    response = http.client.HTTPResponse(connection, method=method)
    response.begin()
    return Answer(response.status, response.headers, response.read())


def connect(port: int) -> socket.socket:
    return socket.create_connection((LOOPBACK, port), 60)


def ask(port: int, target: str, body: bytes | None = None, headers: Mapping[str, str] = {}, method: str = "") -> Answer:
    """Sends the target and the headers just as they are given."""
    method = method or ("GET" if body is None else "POST")
    lines = [f"{method} {target} HTTP/1.0", *(f"{name}: {value}" for name, value in headers.items())]
    if body is not None:
        lines.append(f"Content-Length: {len(body)}")
    with connect(port) as connection:
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + (body or b""))
        return read_answer(connection, method)


class Service(NamedTuple):
    process: "subprocess.Popen[bytes]"
    address: str

    @property
    def port(self) -> int:
        return int(self.address.rsplit(":")[-1])


@contextlib.contextmanager
def serving(*options: str | Path, listen: str = f"{LOOPBACK}:0") -> Iterator[Service]:
    """Runs `urlsieve serve`, which must end well on SIGTERM."""
    command: list[str | Path] = [built("bin/urlsieve"), "serve", "--json", "--listen", listen, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield Service(process, json.loads(process.stdout.readline())["listening"])
        finally:
            process.terminate()
    assert process.returncode == 0, process.returncode


class Page(NamedTuple):
    body: bytes = b"origin"
    headers: Mapping[str, str] = {}
    status: int = 200
    has_length: bool = True


class Origin(http.server.ThreadingHTTPServer):
    """Gives `pages` by their paths, and "origin" for any other. A POST is sent back."""

    request_queue_size = 128

    class Handler(http.server.BaseHTTPRequestHandler):
        server: "Origin"

        def do_GET(self) -> None:
            self.send(self.server.page_for(self.path, self.headers.get("Range")))

        def do_POST(self) -> None:
            self.send(Page(self.rfile.read(int(self.headers["Content-Length"]))))

        def send(self, page: Page) -> None:
            self.send_response(page.status)
            for name, value in page.headers.items():
                self.send_header(name, value)
            if page.has_length:
                self.send_header("Content-Length", str(len(page.body)))
            with contextlib.suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(page.body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    def __init__(self) -> None:
        super().__init__((LOOPBACK, 0), self.Handler)
        self.pages: dict[str, Page] = {}
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def page_for(self, path: str, byte_range: str | None) -> Page:
        page = self.pages.get(path, Page())
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", byte_range or ""):
            first, last = int(wanted[1]), min(int(wanted[2]), len(page.body) - 1)
            headers = {**page.headers, "Content-Range": f"bytes {first}-{last}/{len(page.body)}"}
            return Page(page.body[first : last + 1], headers, 206)
        return page

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


def nginx_command(nginx: str, folder: Path, lines: str) -> list[str | Path]:
    """Writes a configuration that has `lines` in its http block, and keeps all files in `folder`."""
    paths = "".join(f"{kind}_temp_path {kind};" for kind in ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"])
    config = folder / "nginx.conf"
    config.write_text(f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {paths} {lines} }}")
    return [nginx, "-p", folder, "-e", "stderr", "-c", config]


def squid_config(folder: Path, port: int, origin_port: int) -> str:
    """Squid allows only the names in its own hosts file, so it resolves and contacts nothing else."""
    (folder / "hosts").write_text(f"{LOOPBACK} {NAMES}\n")
    return f"""
visible_hostname proxy.test
http_port {LOOPBACK}:{port}
hosts_file {folder}/hosts
dns_nameservers {LOOPBACK}
udp_incoming_address {LOOPBACK}
pinger_enable off
pid_filename none
cache_log {folder}/cache.log
cache deny all
shutdown_lifetime 0 seconds
acl known dstdomain -n {NAMES}
acl origin port {origin_port}
http_access deny !known
http_access allow localhost origin
http_access deny all
"""


def swap_under_load(
    install: Callable[[str], None], is_blocked: Callable[[str], bool], rules: str = RULES, swaps: int = 4
) -> int:
    """Has four clients ask about hosts while the rules change, and returns how often.

    `is_blocked` must raise for an answer that neither blocks nor passes.
    """
    done = threading.Event()
    polls = 0

    def load() -> int:
        requests = 0
        while not done.is_set():
            assert is_blocked("bad.example") and not is_blocked("ok.example")
            requests += 2
        return requests

    def has_taken_up(lists_new_name: bool) -> bool:
        nonlocal polls
        polls += 1
        return is_blocked("new.example") == lists_new_name

    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(load) for _ in range(4)]
        try:
            for lists_new_name in [True, False] * (swaps // 2):
                install(rules + "new.example\n" * lists_new_name)
                wait_until(lambda: has_taken_up(lists_new_name))
        finally:
            done.set()
    requests = polls + sum(client.result() for client in clients)
    print(f"{requests} requests through {swaps} swaps")
    return requests


class DatabaseTest(unittest.TestCase):
    """Has a folder, and in it a database of RULES."""

    folder: Path
    database: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = cls.enterClassContext(open_folder())
        cls.database = cls.folder / "blocklist.sieve"
        compile_rules(cls.database)

    def install(self, rules: str) -> None:
        compile_rules(self.database, rules)
