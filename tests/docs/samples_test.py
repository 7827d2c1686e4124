"""Runs the commands of the README and the manual, and builds their code.

A page's `console` blocks run in one shell, in a folder that has corpus/ and build/demo.sieve, with urlsieve
installed. Each command must print what is shown, where "..." stands for any text and empty last fields are
left out. A block that follows "as `NAME`:" is
saved under that name, and a comment "<!-- test: COMMAND -->" is run too. `sh` blocks need root, a network or a build.
"""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import SOURCE, built, installed, spare_port

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").rglob("*.md"))]
PIECE = re.compile(r"<!-- test: (?P<setup>.*?) -->|(?:as `(?P<name>[^`]+)`:\n\n)?```(?P<kind>\w*)\n(?P<text>.*?)^```", re.S | re.M)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
END = "<end of output>\n"


def with_spare_ports(text: str) -> str:
    for address in set(re.findall(r"127\.0\.0\.1:\d+", text)):
        text = text.replace(address, f"127.0.0.1:{spare_port()}")
    return text


def steps_of(page: str) -> list[tuple[str, str]]:
    """Each command, and what it is to print."""
    steps = []
    for piece in PIECE.finditer(page):
        if piece["setup"]:
            steps.append((piece["setup"], ""))
        elif piece["name"]:
            steps.append((f"cat >{piece['name']} <<'END'\n{piece['text']}END", ""))
        elif piece["kind"] == "console":
            steps += COMMAND.findall(piece["text"])
    return steps


def as_function(fragment: str, signature: str, last_line: str) -> str:
    """A fragment's #include lines, and then the rest as the body of a function, unless it is one."""
    includes = "".join(re.findall(r"^#include.*\n", fragment, re.M))
    body = re.sub(r"^#include.*\n", "", fragment, flags=re.M)
    is_function = re.match(r"\s*absl::\S+ [A-Z]\w+\(", body)
    return includes + (body if is_function else f"{signature} {{\n{body}{last_line}\n}}\n")


def fragments(kind: str) -> list[str]:
    pieces = [piece for page in PAGES for piece in PIECE.finditer(page.read_text())]
    return [piece["text"] for piece in pieces if piece["kind"] == kind and not piece["name"]]


class Samples(unittest.TestCase):
    def setUp(self) -> None:
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.top.chmod(0o755)  # For nginx, which leaves root.

    def run_steps(self, steps: list[tuple[str, str]], folder: Path) -> list[str]:
        shutil.copytree(SOURCE / "corpus", folder / "corpus")
        (folder / "build").mkdir()
        script = "urlsieve compile corpus/blocklist.csv --allow corpus/allowlist.txt -o build/demo.sieve &>/dev/null\n"
        script += "".join(f"{command}\nstatus=$?; echo -n '{END}'; (exit $status)\n" for command, _ in steps)
        libraries = ":".join(str(each) for each in (self.top / "prefix").rglob("pkgconfig"))
        variables = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "URLSIEVE_"))} | {
            "HOME": str(folder),
            "PATH": f"{self.top}/prefix/bin:{os.environ['PATH']}:/usr/sbin",
            "PKG_CONFIG_PATH": f"{libraries}:{os.environ.get('PKG_CONFIG_PATH', '')}",
        }
        with open(folder / ".printed", "w") as out:
            shell = subprocess.Popen(
                ["bash", "-c", script + "kill $(jobs -p) 2>/dev/null; wait"],
                cwd=folder,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                umask=0o022,
                process_group=0,
            )
            try:
                shell.wait(120)
            except subprocess.TimeoutExpired:
                os.killpg(shell.pid, signal.SIGKILL)
        return (folder / ".printed").read_text().split(END)[:-1]

    def test_each_command_prints_what_is_shown(self) -> None:
        for program in ["nginx", "curl"]:
            installed(program)
        subprocess.run(["cmake", "--install", built(""), "--prefix", self.top / "prefix"], stdout=subprocess.DEVNULL, check=True)
        for number, page in enumerate(PAGES):
            steps = steps_of(with_spare_ports(page.read_text()))
            printed = self.run_steps(steps, self.top / str(number))
            for (command, shown), output in zip(steps, printed, strict=True):
                with self.subTest(page=page.name, command=command):
                    pattern = ".*".join(re.escape(part) for part in re.split(r"\.\.\.\n?", shown))
                    self.assertTrue(re.fullmatch(pattern, re.sub(r"\t+\n", "\n", output), re.S), f"it printed:\n{output}")

    def test_each_fragment_compiles(self) -> None:
        cpp = '#include "surroundings.h"\n' + "".join(
            as_function(text, f"absl::Status Sample{number}()", "return {};") for number, text in enumerate(fragments("cpp"))
        )
        c = "#include <stdio.h>\n#include <string.h>\n" + "".join(
            as_function(text, f"int sample{number}(const char* url)", "return 0;") for number, text in enumerate(fragments("c"))
        )
        for command, source in [(["c++", "-xc++", "-std=c++23"], cpp), (["cc", "-xc", "-std=c23"], c)]:
            self.assertIn("urlsieve", source)
            folders = [f"-I{SOURCE}/lib/include", f"-I{SOURCE}/tests/docs"]
            subprocess.run([*command, *folders, "-Wno-cpp", "-fsyntax-only", "-"], input=source, text=True, check=True)

    def test_each_link_leads_somewhere(self) -> None:
        def anchors(page: Path) -> list[str]:
            titles = re.findall(r"^#+ (.*)", page.read_text(), re.M)
            return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]

        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists() and (not anchor or anchor in anchors(target)))


if __name__ == "__main__":
    unittest.main()
