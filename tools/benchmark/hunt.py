#!/usr/bin/env python3
"""Times `urlsieve hunt` beside ripgrep, on generated logs of real URLs.

Usage: URLSIEVE_TEST_DATA=DIR hunt.py PATH/TO/urlsieve FOLDER [LOG...]

FOLDER takes 1 GB for each log. What is there already is used again.
"""

import argparse
import gzip
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True

from commands import run  # noqa: E402

LOG_BYTES = 10**9
LISTED_SHARE = 0.001
ROUNDS = 3
RIPGREP_SECONDS = 20  # Debian's would go on until memory ran out.
AGENT = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0"


class Request(NamedTuple):
    time: float
    client: str
    host: str
    path: str
    size: int


Record = dict[str, object]


def connection(request: Request, port: int) -> Record:
    return {
        "ts": request.time,
        "uid": f"C{random.getrandbits(68):017x}",
        "id.orig_h": request.client,
        "id.orig_p": random.randrange(32768, 61000),
        "id.resp_h": f"198.51.100.{request.size % 256}",
        "id.resp_p": port,
    }


def http(request: Request) -> Record:
    return connection(request, 80) | {
        "trans_depth": 1, "method": "GET", "host": request.host, "uri": request.path,
        "referrer": None, "version": "1.1", "user_agent": AGENT, "origin": None,
        "request_body_len": 0, "response_body_len": request.size, "status_code": 200,
        "status_msg": "OK", "info_code": None, "info_msg": None, "tags": [], "username": None,
        "password": None, "proxied": None, "orig_fuids": None, "orig_filenames": None,
        "orig_mime_types": None, "resp_fuids": [f"F{random.getrandbits(68):017x}"],
        "resp_filenames": None, "resp_mime_types": ["text/html"],
    }


def dns(request: Request) -> Record:
    return connection(request, 53) | {
        "proto": "udp", "trans_id": request.size, "rtt": request.size / 10**6, "query": request.host,
        "qclass": 1, "qclass_name": "C_INTERNET", "qtype": 1, "qtype_name": "A", "rcode": 0,
        "rcode_name": "NOERROR", "AA": False, "TC": False, "RD": True, "RA": True, "Z": 0,
        "answers": ["198.51.100.7"], "TTLs": [300.0], "rejected": False,
    }


def tsv(record: Record) -> str:
    def cell(value: object) -> str:
        if isinstance(value, list):
            return ",".join(map(str, value)) or "(empty)"
        return "-" if value is None else str(value)

    return "\t".join(map(cell, record.values()))


def as_json(record: Record) -> str:
    return json.dumps({name: value for name, value in record.items() if value is not None}, separators=(",", ":"))


def squid(request: Request) -> str:
    return (
        f"{request.time:.3f} {request.size % 900:6} {request.client} TCP_MISS/200 {request.size} GET "
        f"http://{request.host}{request.path} - HIER_DIRECT/198.51.100.7 text/html"
    )


LOGS: dict[str, Callable[[Request], str]] = {
    "zeek-http-tsv": lambda request: tsv(http(request)),
    "zeek-http-json": lambda request: as_json(http(request)),
    "zeek-dns-json": lambda request: as_json(dns(request)),
    "squid": squid,
}


def read(name: str) -> list[str]:
    path = Path(os.environ["URLSIEVE_TEST_DATA"]) / "large" / f"{name}.txt.gz"
    return gzip.decompress(path.read_bytes()).decode(errors="replace").split()


def write_rules(urlsieve: str, folder: Path) -> None:
    """Writes `db`, and the same entries with no scheme as `names`."""
    entries = read("domains-blocklist") + read("urls-malicious")
    (folder / "list").write_text("\n".join(entries) + "\n")
    (folder / "names").write_text("".join(entry.split("://", 1)[-1] + "\n" for entry in entries))
    subprocess.run([urlsieve, "compile", "list", "-o", "db"], cwd=folder, check=True, stdout=sys.stderr)


def write_log(path: Path) -> None:
    random.seed(1)
    urls = read("urls-benign")
    urls += random.sample(read("urls-malicious"), round(LISTED_SHARE * len(urls)))
    requests = []
    for number, url in enumerate(urls):
        host, _, rest = url.split("://", 1)[-1].partition("/")
        when = round(1798884000 + number * 0.013371, 6)
        requests.append(Request(when, f"192.0.2.{number % 251}", host, f"/{rest}", random.randrange(65536)))
    lines = [LOGS[path.name](request) + "\n" for request in requests]
    with open(path, "w") as log:
        if path.name.endswith("tsv"):
            log.write("#separator \\x09\n#fields\t" + "\t".join(http(requests[0])) + "\n")
        while log.tell() < LOG_BYTES:
            random.shuffle(lines)
            log.write("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urlsieve", type=lambda path: os.path.abspath(path))
    parser.add_argument("folder", type=Path)
    parser.add_argument("logs", nargs="*", default=list(LOGS))
    arguments = parser.parse_intermixed_args()
    folder: Path = arguments.folder
    folder.mkdir(exist_ok=True)
    if not (folder / "db").exists():
        write_rules(arguments.urlsieve, folder)
    print("| Log | One thread | Peak memory | All cores | ripgrep | Ratio, one thread |\n|---|--:|--:|--:|--:|--:|")
    for name in arguments.logs:
        if not (folder / name).exists():
            write_log(folder / name)
        size = (folder / name).stat().st_size
        hunt = [arguments.urlsieve, "hunt", "-d", "db", name]
        times, peaks = zip(*(run(folder, [*hunt, "-j1"], name) for _ in range(ROUNDS)))
        one = statistics.median(times)
        every = statistics.median(run(folder, hunt, name)[0] for _ in range(ROUNDS))
        row = f"| {name} | {size / one / 1000:,.0f} MB/s | {max(peaks):.0f} MiB | {size / every / 1000:,.0f} MB/s |"
        start = time.monotonic()
        ripgrep = ["timeout", str(RIPGREP_SECONDS), "rg", "-F", "-f", "names", name]
        over = "over " * (subprocess.run(ripgrep, cwd=folder, stdout=subprocess.PIPE).returncode == 124)
        peer = time.monotonic() - start
        row += f" {over}{peer:.0f} s | {over}{peer * 1000 / one:.1f}x |"
        print(row, flush=True)


if __name__ == "__main__":
    main()
