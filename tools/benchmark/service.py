#!/usr/bin/env python3
"""Times `urlsieve serve` beside nginx, and the Python package beside urllib and a set.

Usage: URLSIEVE_TEST_DATA=DIR service.py PATH/TO/urlsieve

Run it with a Python that has the package. Each server has one core, and wrk another.
"""

import json
import os
import random
import re
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlencode, urlsplit

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parents[2] / "tests/support"))

import urlsieve  # noqa: E402
from hunt import read, write_rules  # noqa: E402
from programs import LOOPBACK, installed, nginx_command, running, spare_port  # noqa: E402

ROUNDS = 5
BATCH = 1000


def traffic() -> list[str]:
    """A million real URLs, of which 1% are listed."""
    random.seed(1)
    urls = random.choices(read("urls-benign"), k=990_000) + random.sample(read("urls-malicious"), 10_000)
    random.shuffle(urls)
    return [url.encode().decode() for url in urls]


def medians(rounds: Sequence[Sequence[float]]) -> list[float]:
    return [statistics.median(column) for column in zip(*rounds)]


def write_script(path: Path, requests: list[str]) -> Path:
    """For wrk: each of `requests` is the arguments of its wrk.format."""
    path.write_text(
        "local all, at = {}, 0\nfunction init()\n"
        + "".join(f"all[#all + 1] = wrk.format({request})\n" for request in requests)
        + "end\nfunction request() at = at % #all + 1 return all[at] end\n"
    )
    return path


def rate(port: int, script: Path, connections: int) -> float:
    command = ["taskset", "-c", "1", "wrk", "-t1", f"-c{connections}", "-d3", "-s", str(script), f"http://{LOOPBACK}:{port}"]
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in out and "Socket errors" not in out, out
    return float(re.findall(r"Requests/sec: +(\S+)", out)[0])


def time_service(program: str, folder: Path, urls: list[str]) -> None:
    singles = write_script(folder / "get.lua", [f'"GET", "/check?{urlencode({"url": url})}"' for url in urls[:20_000]])
    bodies = (json.dumps({"urls": urls[at : at + BATCH]}) for at in range(0, 200 * BATCH, BATCH))
    batches = write_script(folder / "post.lua", [f'"POST", "/check", nil, [====[{body}]====]' for body in bodies])
    ours, theirs = spare_port(), spare_port()
    lines = f"keepalive_requests 100000000; server {{ listen {LOOPBACK}:{theirs}; return 204; }}"
    pin = ["taskset", "-c", "0"]
    with (
        running([*pin, program, "serve", "-d", folder / "db", "--listen", f"{LOOPBACK}:{ours}"], ours),
        running([*pin, *nginx_command(installed("nginx"), folder, lines)], theirs),
    ):
        pairs = [(rate(ours, singles, 64), rate(theirs, singles, 64)) for _ in range(ROUNDS)]
        get, nginx = medians(pairs)
        print(f"GET /check: {get:,.0f} a second; nginx {nginx:,.0f}; {get / nginx:.0%}, at worst {min(a / b for a, b in pairs):.0%}")
        print(f"POST /check: {statistics.median(rate(ours, batches, 4) for _ in range(ROUNDS)) * BATCH:,.0f} URLs a second")

        alone = rate(ours, singles, 1)
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
        slow = [socket.create_connection((LOOPBACK, ours)) for _ in range(1000)]
        for connection in slow[::2]:
            connection.sendall(b"GET /che")
        print(f"One client waits {1e6 / alone:.0f} us, and {1e6 / rate(ours, singles, 1):.0f} beside 1,000 idle or slow ones")
        for connection in slow:
            connection.close()


def time_package(folder: Path, urls: list[str]) -> None:
    rules = set((folder / "names").read_text().split())
    screener = urlsieve.Screener(folder / "db")

    def is_listed(url: str) -> bool:
        try:
            parts = urlsplit(url)
        except ValueError:
            return False
        name = parts.hostname or ""
        if name + parts.path in rules:
            return True
        while name and name not in rules:
            name = name.partition(".")[2]
        return bool(name)

    def seconds(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    works: list[Callable[[], object]] = [
        lambda: [is_listed(url) for url in urls],
        lambda: screener.check_many(urls),
        lambda: [screener.check(url) for url in urls],
    ]
    peer, many, one = medians([[seconds(work) for work in works] for _ in range(ROUNDS)])
    print(f"urllib {peer:.2f} s; check_many {many:.3f} s, {peer / many:.1f}x; check {one:.2f} s, {peer / one:.1f}x")


def main() -> None:
    program, urls = os.path.abspath(sys.argv[1]), traffic()
    with tempfile.TemporaryDirectory() as name:
        write_rules(program, Path(name))
        time_service(program, Path(name), urls)
        time_package(Path(name), urls)


if __name__ == "__main__":
    main()
