"""Times whole urlsieve commands beside squidGuard, on the same list and traffic."""

import shutil
import statistics
import subprocess
import tempfile
import time
import urllib.parse
from pathlib import Path
from typing import NamedTuple

ROUNDS = 5
EXPORT_FORMATS = ["rules", "domains", "hosts", "squid", "adblock", "rpz"]

SQUIDGUARD_CONFIG = """dbhome {folder}
logdir {folder}
dest listed {{
  domainlist domains
  urllist urls
}}
acl {{
  default {{
    pass !listed all
    redirect http://blocked.example/
  }}
}}
"""


class Format(NamedTuple):
    """How a feed format writes the listed names: one `record` each, with `glue` between."""

    record: bytes
    head: bytes = b""
    glue: bytes = b"\n"
    tail: bytes = b"\n"


FORMATS = {
    "csv": Format(b"1,%s"),
    "defender": Format(
        b"DomainName,%s,,Block,High,Loader",
        b"IndicatorType,IndicatorValue,ExpirationTime,Action,Severity,Title\n",
    ),
    "sentinel": Format(
        b"2027-01-02T00:00:00Z,alert,true,%s,,,Malware,2099-01-02T00:00:00Z",
        b"TimeGenerated,Action,Active,DomainName,NetworkIP,Url,ThreatType,ExpirationDateTime\n",
    ),
    "rules": Format(b"%s\tthreat=Loader", b"# urlsieve rules\n"),
    "hosts": Format(b"0.0.0.0 %s"),
    "adblock": Format(b"||%s^"),
    "dnsmasq": Format(b"address=/%s/0.0.0.0"),
    "unbound": Format(b'local-zone: "%s." always_null'),
    "bind": Format(b'zone "%s" { type master; file "null.zone"; };'),
    "rpz": Format(b"%s CNAME ."),
    "zeek": Format(b"%s\tIntel::DOMAIN\tfeed", b"#fields\tindicator\tindicator_type\tmeta.source\n"),
    "suricata": Format(
        b'alert dns any any -> any any (msg:"Loader"; dns.query; content:"%s"; endswith; sid:1;)'
    ),
    "json": Format(b'{"url": "%s"}', b"[", b",\n", b"]"),
    "jsonl": Format(b'{"url": "%s"}'),
    "yaml": Format(b'- url: "%s"'),
    "stix": Format(
        b'{"type": "indicator", "id": "indicator--00000000-0000-4000-8000-000000000000", '
        b'"pattern": "[domain-name:value = \'%s\']", "pattern_type": "stix", '
        b'"valid_from": "2027-01-02T00:00:00Z"}',
        b'{"type": "bundle", "objects": [',
        b",\n",
        b"]}",
    ),
    "misp": Format(
        b'{"type": "domain", "category": "Network activity", "to_ids": true, "value": "%s"}',
        b'{"Event": {"info": "Loader", "Attribute": [',
        b",\n",
        b"]}}",
    ),
    "otx": Format(
        b'{"indicator": "%s", "type": "domain", "is_active": 1}',
        b'{"name": "Loader", "indicators": [',
        b",\n",
        b"]}",
    ),
    "markdown": Format(b"| `%s` | Loader |", b"| Domain | Details |\n|---|---|\n"),
    "asciidoc": Format(b"* `%s`", b"= Domains\n"),
    "report": Format(b"- %s"),
}


def write_inputs(folder: Path) -> None:
    """Derives each program's own form of the files `list` and `traffic`."""

    def write(name: str, lines: list[bytes]) -> None:
        (folder / name).write_bytes(b"\n".join(lines) + b"\n")

    entries = (folder / "list").read_bytes().splitlines()
    bare = [entry.split(b"://", 1)[-1].rstrip(b"/") for entry in entries]
    write("domains", [entry for entry in bare if b"/" not in entry])
    write("urls", [entry for entry in bare if b"/" in entry])
    hosts = [entry.split(b"/")[0].split(b":")[0] for entry in bare]
    for name, (record, head, glue, tail) in FORMATS.items():
        (folder / name).write_bytes(head + glue.join(record % host for host in hosts) + tail)
    # PeerGuardian lists hold no names, so this has as many ranges of 256 addresses.
    networks = (b"%d.%d.%d" % (11 + (n >> 16), n >> 8 & 255, n & 255) for n in range(0, 2**23, 3))
    write("p2p", [b"%s:%s.0-%s.255" % (host, net, net) for host, net in zip(hosts, networks)])

    write("near", [entry if number % 100 else b"new%d.example" % number for number, entry in enumerate(entries)])

    urls = (folder / "traffic").read_bytes().splitlines()
    write("one_request", [urls[0] + b" 192.0.2.1/- - GET"])
    write("rewriter_requests", [url + b" 192.0.2.1/- - GET" for url in urls])
    escaped = [urllib.parse.quote(url, safe=":/?&=").encode() for url in urls]
    write("helper_requests", [b"%d %s -" % request for request in enumerate(escaped)])
    (folder / "squidguard.conf").write_text(SQUIDGUARD_CONFIG.format(folder=folder))


def run(folder: Path, command: list[str], source: str) -> tuple[float, float]:
    """Returns the command's wall time in milliseconds, and its peak MiB."""
    with open(folder / source, "rb") as stdin:
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "--format=%M", *command],
            cwd=folder,
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        elapsed = time.perf_counter() - start
    if done.returncode > 1:  # 1 means that something was blocked.
        raise RuntimeError(f"{command}: {done.stderr.decode(errors='replace')}")
    return 1000 * elapsed, int(done.stderr.split()[-1]) / 1024


def measure(programs: Path) -> dict[str, float]:
    """Returns the medians: NAME in milliseconds, and NAME/MiB."""
    urlsieve = str(programs / "urlsieve")
    commands = {
        "compile/urlsieve": ([urlsieve, "compile", "list", "-o", "db"], "list"),
        "check/urlsieve": ([urlsieve, "check", "-d", "db"], "traffic"),
        "helper/urlsieve": ([urlsieve, "squid", "-d", "db"], "helper_requests"),
        "start/urlsieve": ([urlsieve, "check", "-d", "db", "http://ok.example/"], "list"),
    }
    for name in ["near", "far"]:
        commands[f"diff/{name}"] = ([urlsieve, "diff", "db", f"{name}.db"], "list")
    for name in EXPORT_FORMATS:
        commands[f"export/{name}"] = ([urlsieve, "export", "db", "--format", name], "list")
    for name in [*FORMATS, "p2p"]:
        commands[f"compile/{name}"] = ([urlsieve, "compile", name, "-o", f"{name}.db"], name)
    commands["compile/category"] = ([urlsieve, "compile", "domains", "urls", "-o", "c.db"], "list")
    if shutil.which("squidGuard"):
        squidguard = ["squidGuard", "-c", "./squidguard.conf"]
        commands["compile/squidguard"] = ([*squidguard, "-C", "all"], "list")
        commands["check/squidguard"] = (squidguard, "rewriter_requests")
        commands["start/squidguard"] = (squidguard, "one_request")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([programs / "write_workload", folder], check=True)
        write_inputs(folder)
        for other in ["near", "far"]:
            run(folder, [urlsieve, "compile", f"list={other}", "-o", f"{other}.db"], "list")
        rounds = [
            {name: run(folder, *command) for name, command in commands.items()}
            for _ in range(ROUNDS)
        ]
        figures = {
            "size/database": (folder / "db").stat().st_size / 2**20,
            "size/text": (folder / "list").stat().st_size / 2**20,
        }
        log = folder / "squidGuard.log"
        if log.exists() and b"emergency mode" in log.read_bytes():
            raise RuntimeError("squidGuard did not load its lists")
    for name in commands:
        figures[name] = statistics.median(each[name][0] for each in rounds)
        figures[f"{name}/MiB"] = statistics.median(each[name][1] for each in rounds)
    figures["compile/slowest_format"] = max(
        figures[f"compile/{name}"] for name in [*FORMATS, "p2p", "category"]
    )
    for unit in ["", "/MiB"]:
        figures[f"export/slowest{unit}"] = max(figures[f"export/{name}{unit}"] for name in EXPORT_FORMATS)
    return figures
