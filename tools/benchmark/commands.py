"""Times whole urlsieve commands beside squidGuard, on the same list and traffic."""

import shutil
import statistics
import subprocess
import tempfile
import time
import urllib.parse
from pathlib import Path

ROUNDS = 5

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

# How each feed format writes a listed name.
FORMATS = {
    "csv": b"1,%s",
    "hosts": b"0.0.0.0 %s",
    "adblock": b"||%s^",
    "dnsmasq": b"address=/%s/0.0.0.0",
    "unbound": b'local-zone: "%s." always_null',
    "bind": b'zone "%s" { type master; file "null.zone"; };',
    "rpz": b"%s CNAME .",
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
    for name, template in FORMATS.items():
        write(name, [template % host for host in hosts])

    urls = (folder / "traffic").read_bytes().splitlines()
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
    }
    for name in FORMATS:
        commands[f"compile/{name}"] = ([urlsieve, "compile", name, "-o", f"{name}.db"], name)
    if shutil.which("squidGuard"):
        squidguard = ["squidGuard", "-c", "./squidguard.conf"]
        commands["compile/squidguard"] = ([*squidguard, "-C", "all"], "list")
        commands["check/squidguard"] = (squidguard, "rewriter_requests")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([programs / "write_workload", folder], check=True)
        write_inputs(folder)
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
    figures["compile/slowest_format"] = max(figures[f"compile/{name}"] for name in FORMATS)
    return figures
