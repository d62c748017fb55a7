"""Runs a program on a folder, and takes its time, its memory or its findings."""

import hashlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MAXRSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024
# Both programs exit with 1 when they find an error.
FINISHED = (0, 1)


class RunFailed(Exception):
    def __init__(self, command: Sequence[str], status: int) -> None:
        super().__init__(f"`{' '.join(command)}` ended with status {status}")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Findings:
    count: int
    digest: str


def linter_command(binary: Path, folder: Path) -> list[str]:
    return [str(binary), str(folder), "-W", "all", "--quiet", "--message-format", "json"]


def ast_grep_command(binary: Path, rules: Path, folder: Path) -> list[str]:
    return [str(binary), "scan", "--rule", str(rules), "--json=stream", str(folder)]


def costs(commands: Sequence[Sequence[str]], runs: int) -> list[Cost]:
    """The best time and the highest memory of each. They take turns, so that other load hits them alike."""
    rounds = [[cost_of_one_run(command) for command in commands] for _ in range(runs)]
    return [Cost(min(run.seconds for run in each), max(run.megabytes for run in each)) for each in zip(*rounds)]


def cost_of_one_run(command: Sequence[str]) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in FINISHED:
        raise RunFailed(command, child.returncode)
    return Cost(seconds, usage.ru_maxrss * MAXRSS_UNIT_BYTES / 1e6)


def findings(command: Sequence[str], threads: int) -> Findings:
    """Leaves out warnings about unreadable code, of which `--no-skip` gives more by design."""
    count, digest = 0, hashlib.sha256()
    environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment) as child:
        for line in child.stdout or ():
            if json.loads(line).get("message", {}).get("code"):
                count += 1
                digest.update(line)
    if child.returncode not in FINISHED:
        raise RunFailed(command, child.returncode)
    return Findings(count, digest.hexdigest())


def rust_lines(folder: Path) -> int:
    total = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "target" and not name.startswith(".")]
        paths = (Path(parent, name) for name in names if name.endswith(".rs"))
        total += sum(path.read_bytes().count(b"\n") for path in paths if path.is_file())
    return total
