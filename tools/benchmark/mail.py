#!/usr/bin/env python3
"""Compares `urlsieve scan` with Python's own parsers on a folder of mails.

The referee's links are the web addresses in the attributes of HTML parts and
in the text of the others. A link is found if its host is, in the same mail.
With --rspamd, the same is asked of a running rspamd.
"""

import argparse
import email
import http.client
import json
import re
import subprocess
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

Hosts = dict[str, set[str]]  # By mail.

IN_TEXT = re.compile(r"https?://[\w.@:%-]*\w", re.I | re.A)


class Attributes(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.links: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            link = (value or "").strip()
            if name in ("href", "src", "action", "background") and re.match("(https?:)?//", link, re.I):
                self.links.append(link)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Skips one that is malformed, at which the base class would stop."""
        return self.rawdata.find(">", i) + 1 or -1


def host_of(link: str) -> str:
    link = re.sub(r"^(\w+:)?[/\\]*", "//", re.sub(r"[\t\r\n]", "", link), count=1)
    try:
        return unquote(urlsplit(link.replace("\\", "/")).hostname or "").lower().strip(". ")
    except ValueError:
        return ""


def referee(mail: Path) -> list[str]:
    links: list[str] = []
    for part in email.message_from_bytes(mail.read_bytes()).walk():
        body = part.get_payload(decode=True)
        if part.get_content_maintype() != "text" or not isinstance(body, bytes):
            continue
        try:
            text = body.decode(part.get_content_charset() or "utf-8", "replace")
        except LookupError:
            text = body.decode("utf-8", "replace")
        if part.get_content_subtype() == "html":
            parser = Attributes()
            parser.feed(text)
            links += parser.links
        else:
            links += IN_TEXT.findall(text)
    return [link for link in links if "." in host_of(link)]


def with_urlsieve(program: str, folder: Path) -> tuple[Hosts, float]:
    start = time.monotonic()
    run = subprocess.run(
        [program, "scan", "-j1", "--all", "--json", "--block", "/dev/stdin", folder],
        input="bad.example", capture_output=True, text=True, check=False,
    )
    seconds = time.monotonic() - start
    print("not read whole:", json.loads(run.stderr.splitlines()[-1])["not_unpacked"])
    hosts: Hosts = defaultdict(set)
    for line in run.stdout.split("\n")[:-1]:
        finding = json.loads(line)
        hosts[finding["file"]].add(host_of(finding["url"]))
    return hosts, seconds


def with_rspamd(port: int, mails: list[Path]) -> tuple[Hosts, float]:
    def ask(mail: Path) -> set[str]:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("POST", "/checkv2", mail.read_bytes(), {"Flags": "ext_urls"})
        answer = json.loads(connection.getresponse().read().decode(errors="replace"))
        return {host_of(each["url"]) for each in answer.get("urls", [])}

    start = time.monotonic()
    with ThreadPoolExecutor(2) as pool:
        hosts = dict(zip(map(str, mails), pool.map(ask, mails)))
    return hosts, time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urlsieve")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rspamd", type=int, metavar="PORT", help="on this machine")
    parser.add_argument("--misses", action="store_true", help="list urlsieve's")
    arguments = parser.parse_args()

    mails = sorted(arguments.folder.iterdir())
    links = [(str(mail), link) for mail in mails for link in referee(mail)]
    print(f"{len(mails)} mails, {len(links)} links")
    results = {"urlsieve": with_urlsieve(arguments.urlsieve, arguments.folder)}
    if arguments.rspamd:
        results["rspamd"] = with_rspamd(arguments.rspamd, mails)
    for name, (hosts, seconds) in results.items():
        misses = [(mail, link) for mail, link in links if host_of(link) not in hosts[mail]]
        print(f"{name}: {len(misses)} missed, {1 - len(misses) / len(links):.3%} found, "
              f"{sum(map(len, hosts.values()))} hosts, {len(mails) / seconds:.0f} mails a second")
        if arguments.misses and name == "urlsieve":
            for mail, link in sorted(set(misses)):
                print(" ", mail, ascii(link[:100]))


if __name__ == "__main__":
    main()
