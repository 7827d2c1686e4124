#!/usr/bin/env python3
"""Builds and runs the benchmark, and prints its table.

It uses real data if URLSIEVE_TEST_DATA is set, and generated data otherwise.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

sys.dont_write_bytecode = True

import commands  # noqa: E402
from report import Row, chart, table  # noqa: E402

TOP = Path(__file__).resolve().parents[2]
BUILD = TOP / "build" / "benchmark"

ADA = "ada + Abseil tables"
OWN = "our parser + Abseil tables"
BOOST = "Boost.URL + Abseil tables"
KEYS = "lookup/20_bytes_absent"
HTTPS = "remote/https"

ROWS = [
    Row("Links, in batches", "main/batch", ADA, "main/ada_tables"),
    Row("the same", "main/batch", OWN, "main/own_parser_tables"),
    Row("the same", "main/batch", BOOST, "main/boost_tables"),
    Row("No host comes twice", "new_hosts/batch", ADA, "new_hosts/ada_tables"),
    Row("the same, one at a time", "new_hosts/single", ADA, "new_hosts/ada_tables"),
    Row("With 1,000 overrides", "main/overrides", ADA, "main/ada_tables"),
    Row("With 1,000 patterns that name no site", "main/patterns_batch", ADA, "main/ada_tables"),
    Row("the same, one at a time", "main/patterns_single", ADA, "main/ada_tables"),
    Row("Ribbon filter", "main/ribbon", ADA, "main/ada_tables"),
    Row("A list of 1,000 rules", "small_list/batch", ADA, "small_list/ada_tables"),
    Row("A list of 12M rules", "huge_list/batch", ADA, "huge_list/ada_tables"),
    Row("All on hosts with path rules", "path_hosts/batch", ADA, "path_hosts/ada_tables"),
    Row("the same, one at a time", "path_hosts/single", ADA, "path_hosts/ada_tables"),
    Row("All in need of rewriting", "rewritten/batch", ADA, "rewritten/ada_tables"),
    Row("All listed, preloaded", "listed/batch", ADA, "listed/ada_tables"),
    Row("the same, one at a time", "listed/single", ADA, "listed/ada_tables"),
    Row("Two threads", "main/shared/threads:2", "one thread", "main/shared/threads:1"),
    Row("C API, in batches", "CBesideCpp/main_batch/C ns", "C++", "CBesideCpp/main_batch/C++ ns"),
    Row("C API, one at a time", "CBesideCpp/main_single/C ns", "C++", "CBesideCpp/main_single/C++ ns"),
    Row("Opening", "load/urlsieve", ADA, "load/ada_tables", "ms"),
    Row("Memory once open", "load/urlsieve/MiB", ADA, "load/ada_tables/MiB", "MiB"),
    Row("`check`, 1M lines", "check/urlsieve", "squidGuard", "check/squidguard", "ms"),
    Row("its peak memory", "check/urlsieve/MiB", "squidGuard", "check/squidguard/MiB", "MiB"),
    Row("`squid`, 1M requests", "helper/urlsieve", "squidGuard", "check/squidguard", "ms"),
    Row("`check URL`, start to end", "start/urlsieve", "squidGuard", "start/squidguard", "ms"),
    Row("`compile`", "compile/urlsieve", "`squidGuard -C all`", "compile/squidguard", "ms"),
    Row("its slowest format", "compile/slowest_format", "`squidGuard -C all`", "compile/squidguard", "ms"),
    Row("its file", "size/database", "the list's text", "size/text", "MiB"),
    Row("`diff`, with 1% of the rules changed", "diff/near", "`compile`", "compile/urlsieve", "ms"),
    Row("with another draw of the list", "diff/far", "`compile`", "compile/urlsieve", "ms"),
    Row("its peak memory", "diff/far/MiB", "`compile`", "compile/urlsieve/MiB", "MiB"),
    Row("`export --format rules`", "export/rules", "`compile`", "compile/urlsieve", "ms"),
    Row("its slowest format", "export/slowest", "`compile`", "compile/urlsieve", "ms"),
    Row("its peak memory", "export/slowest/MiB", "`compile`", "compile/urlsieve/MiB", "MiB"),
    Row("Classic filter, lookups in batches", f"{KEYS}/classic_batch", "libbloom", f"{KEYS}/libbloom"),
    Row("the same", f"{KEYS}/classic_batch", "Boost.Bloom", f"{KEYS}/boost_bloom"),
    Row("Classic filter, one lookup", f"{KEYS}/classic_single", "libbloom", f"{KEYS}/libbloom"),
    Row("Classic filter, inserts in batches", "insert/20_bytes/classic_batch", "libbloom", "insert/20_bytes/libbloom"),
    Row("Classic filter, one insert", "insert/20_bytes/classic_single", "libbloom", "insert/20_bytes/libbloom"),
    Row("Ribbon filter, one lookup", f"{KEYS}/ribbon_single", "libbloom", f"{KEYS}/libbloom"),
    Row("Scanning binaries and text", "scan/mixed/urlsieve", "RE2", "scan/mixed/re2", "ms/GB"),
    Row("the same", "scan/mixed/urlsieve", "Hyperscan", "scan/mixed/hyperscan", "ms/GB"),
    Row("Scanning HTML", "scan/html/urlsieve", "RE2", "scan/html/re2", "ms/GB"),
    Row("Scanning mail", "scan/mail/urlsieve", "RE2", "scan/mail/re2", "ms/GB"),
    Row("Scanning a log of URLs", "scan/log/urlsieve", "RE2", "scan/log/re2", "ms/GB"),
    Row("Over HTTPS, no cache", f"{HTTPS}/batch", "asking for every URL", f"{HTTPS}/ask_every_time"),
    Row("Over HTTPS, warm cache", f"{HTTPS}/batch_cached", "asking for every URL", f"{HTTPS}/ask_every_time"),
]

# The ways of the main job. For each, the slower of its counters counts.
WAYS = {
    "in batches": ["batch", "batch_avx2"],
    "one at a time": ["single", "single_avx2"],
    "in batches, preloaded": ["preload"],
}

# Each program, and how often its rows are repeated.
PROGRAMS = {"screen": 7, "c_api": 1, "filter": 5, "scan": 9, "remote": 3}


def run_program(name: str, repetitions: int) -> dict[str, float]:
    """Returns each row's median cost, and its counters as ROW/COUNTER."""
    wanted = {figure for row in ROWS for figure in (row.ours, row.peer)}
    program = BUILD / "bin" / f"{name}_benchmark"
    listed = subprocess.check_output([program, "--benchmark_list_tests"], text=True).split()

    def plain(row: str) -> str:
        return re.sub(r"/real_time|/min_time:[\d.]+", "", row)

    rows = [row for row in listed if any(f"{each}/".startswith(f"{plain(row)}/") for each in wanted)]
    output = subprocess.check_output(
        [
            program,
            f"--benchmark_filter=^({'|'.join(rows)})$",
            f"--benchmark_repetitions={repetitions}",
            "--benchmark_min_time=0.2",
            "--benchmark_enable_random_interleaving=true",
            "--benchmark_format=json",
        ]
    )
    samples: dict[str, list[float]] = defaultdict(list)
    for run in json.loads(output)["benchmarks"]:
        if run["run_type"] != "iteration" or run.get("error_occurred"):
            continue
        row = plain(run["name"])
        if "items_per_second" in run:
            unit = 1e3 if row.startswith("load/") else 1e9
            samples[row].append(unit / run["items_per_second"])
        elif "bytes_per_second" in run:
            samples[row].append(1e12 / run["bytes_per_second"])
        elif "per_key" in run:
            samples[row].append(1e9 * run["per_key"])
        for counter in run.keys() & {"MiB", "C ns", "C++ ns"}:
            samples[f"{row}/{counter}"].append(run[counter])
    return {row: statistics.median(values) for row, values in samples.items()}


def run_main_job(peer_name: str) -> tuple[list[Row], dict[str, float]]:
    """Returns a row for each kind of traffic and each way, with its worst draw of the list."""
    output = subprocess.check_output([BUILD / "bin" / "main_job_benchmark", "--benchmark_format=json"])
    draws: dict[str, list[dict[str, float]]] = defaultdict(list)
    for run in json.loads(output)["benchmarks"]:
        draws[run["name"].split("/")[1]].append(run)
    rows: list[Row] = []
    figures: dict[str, float] = {}
    for kind, runs in draws.items():
        for way, counters in WAYS.items():
            costs = sorted((max(run[counter] for counter in counters) / run["peer"], run["peer"]) for run in runs)
            (best, _), (worst, peer) = costs[0], costs[-1]
            name = f"job/{kind}/{way}"
            figures |= {name: worst * peer, f"{name}/peer": peer}
            work = f"**Main job: {kind}, {way}** (draws differ by {worst / best - 1:.0%})"
            rows.append(Row(work, name, peer_name, f"{name}/peer"))
    return rows, figures


def write_docs(text: str, figures: dict[str, float], peer_name: str) -> None:
    page = TOP / "docs" / "performance.md"
    page.write_text(re.sub(r"(?m)^\| Work \|.*\n(\|.*\n)*", lambda _: text, page.read_text()))
    bars = [(f"urlsieve, {way}", figures[f"job/links/{way}"]) for way in WAYS]
    bars.append((peer_name, figures["job/links/in batches/peer"]))
    title = "Time to screen a link against 1.15M rules, on one thread"
    page.with_suffix(".svg").write_text(chart(title, bars))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write-docs", action="store_true", help="update the table and chart in docs/")
    arguments = parser.parse_args()

    steps: list[list[str | Path]] = [
        ["tools/install-packages", "build", "benchmark"],
        ["cmake", "--preset", "release", "-B", BUILD, "-DURLSIEVE_BENCHMARK=ON"],
        ["cmake", "--build", BUILD, "--parallel", str(os.cpu_count())],
    ]
    for step in steps:
        subprocess.run(step, cwd=TOP, stdout=sys.stderr, check=True)

    print("Timing whole commands", file=sys.stderr)
    figures = commands.measure(BUILD / "bin")
    for name, repetitions in PROGRAMS.items():
        print(f"Timing {name}", file=sys.stderr)
        figures |= run_program(name, repetitions)

    # Without ada, the nearest peer stands in, so that every row is still shown.
    rows = ROWS
    peer_name = ADA if "main/ada_tables" in figures else BOOST
    if peer_name != ADA:
        rows = [
            Row(row.work, row.ours, BOOST, row.peer.replace("ada_", "boost_"), row.unit) if row.peer_name == ADA else row
            for row in ROWS
        ]
    print("Timing the main job", file=sys.stderr)
    job_rows, job_figures = run_main_job(peer_name)
    figures |= job_figures
    text = table(job_rows + rows, figures)
    print(text, end="")
    if arguments.write_docs:
        write_docs(text, figures, peer_name)


if __name__ == "__main__":
    main()
