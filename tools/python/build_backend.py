"""Builds the wheel for pip, as PEP 517 describes, with CMake and nothing from an index."""

import base64
import hashlib
import os
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
PLATFORM = sysconfig.get_platform().replace("-", "_").replace(".", "_")
TAG = f"{PYTHON}-{PYTHON}{sys.abiflags}-{PLATFORM}"


def install_into(folder: Path) -> None:
    build = Path("build", "wheel")
    options = ["-DURLSIEVE_PYTHON=ON", "-DURLSIEVE_TOOLS=OFF", f"-DPython3_EXECUTABLE={sys.executable}"]
    configure = ["cmake", "--fresh", "-G", "Ninja", "-S", ".", "-B", str(build), *options]
    if subprocess.run(configure).returncode != 0:
        sys.exit("urlsieve needs libraries of the system. On Debian: tools/install-packages build python")
    jobs = str(len(os.sched_getaffinity(0)))
    subprocess.run(["cmake", "--build", build, "--parallel", jobs], check=True)
    subprocess.run(["cmake", "--install", build, "--component=python", "--strip", "--prefix", folder], check=True)


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install_into(folder)
        (info,) = folder.glob("*.dist-info")
        (info / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: urlsieve\nRoot-Is-Purelib: false\nTag: {TAG}\n")
        files = {str(path.relative_to(folder)): path for path in sorted(folder.rglob("*")) if path.is_file()}
        record = [record_line(name, path.read_bytes()) for name, path in files.items()]
        (info / "RECORD").write_text("".join(record) + f"{info.name}/RECORD,,\n")
        files[f"{info.name}/RECORD"] = info / "RECORD"

        wheel_name = f"{info.stem}-{TAG}.whl"
        with zipfile.ZipFile(Path(wheel_directory, wheel_name), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
            for name, path in files.items():
                wheel.write(path, name)
    return wheel_name


class UnsupportedOperation(Exception):
    pass


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("urlsieve's source is its git repository; build a wheel from that")
