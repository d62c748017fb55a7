#!/usr/bin/env python3
"""Measures the linter on your own code or on generated servers. See docs/performance.md."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import Cost, RunFailed, ast_grep_command, costs, findings, linter_command, rust_lines
from servers import SHAPES

RELEASE_BINARY = Path(__file__).resolve().parent.parent / "target/release/cargo-mcp-lint"
MANY_THREADS = 8
GROWTH = 10
NAME_WIDTH = 44


@dataclass(frozen=True)
class Peer:
    binary: Path
    rules: Path


def main() -> int:
    options = parser().parse_args()
    if not options.binary.is_file():
        sys.exit(f"error: {options.binary} is not there; run `cargo build --release`, or pass --binary")
    if options.command == "growth":
        with tempfile.TemporaryDirectory() as scratch:
            return growth(options.binary, options.keep or Path(scratch), options.size, options.runs)
    trees = trees_in(options.folder)
    if options.command == "agree":
        return agree(options.binary, trees)
    return speed(options.binary, trees, find_peer(options.rules), options.runs)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)
    speed = commands.add_parser("speed", help="time and memory on each tree, beside ast-grep")
    agree = commands.add_parser("agree", help="check that threads and skipping do not change the findings")
    growth = commands.add_parser("growth", help="time and memory on generated servers of two sizes")
    for command in (speed, agree, growth):
        command.add_argument("--binary", type=Path, default=RELEASE_BINARY, help="the linter (default: release build)")
    for command in (speed, agree):
        command.add_argument("folder", type=Path, help="a Cargo project, or a folder with one tree in each subfolder")
    for command in (speed, growth):
        command.add_argument("--runs", type=positive, default=3, help="take the best time of this many (default: 3)")
    speed.add_argument("--rules", type=Path, help="also run ast-grep, with this rule file")
    growth.add_argument("--size", type=positive, default=1000, help="tools or calls in the smaller (default: 1000)")
    growth.add_argument("--keep", type=Path, metavar="FOLDER", help="write the servers here, and leave them")
    return top


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def trees_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        sys.exit(f"error: {folder} is not a folder")
    subfolders = sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))
    return [folder.resolve()] if (folder / "Cargo.toml").exists() or not subfolders else subfolders


def find_peer(rules: Path | None) -> Peer | None:
    if rules is None:
        return None
    if binary := shutil.which("ast-grep"):
        if is_script(Path(binary)):
            print(f"warning: {binary} is a script, whose start counts as ast-grep's time", file=sys.stderr)
        return Peer(Path(binary), rules)
    print("warning: ast-grep is not installed, so it is left out", file=sys.stderr)
    return None


def is_script(program: Path) -> bool:
    with program.open("rb") as file:
        return file.read(2) == b"#!"


def print_row(name: str, cells: Sequence[str]) -> None:
    print(name.ljust(NAME_WIDTH) + "".join(cell.rjust(12) for cell in cells), flush=True)


def cost_cells(measured: Sequence[Cost]) -> list[str]:
    return [cell for cost in measured for cell in (f"{cost.seconds:.3f}", f"{cost.megabytes:.0f}")]


def speed(binary: Path, trees: Sequence[Path], peer: Peer | None, runs: int) -> int:
    def report(name: str, lines: int, measured: Sequence[Cost]) -> None:
        ratio = [f"{measured[0].seconds / other.seconds:.2f}" for other in measured[1:]]
        print_row(name, [f"{lines:,}", *cost_cells(measured), *ratio])

    print_row("tree", ["lines", "seconds", "MB", *(["ast-grep s", "ast-grep MB", "time ratio"] if peer else [])])
    rows, all_lines = [], 0
    for tree in trees:
        commands = [linter_command(binary, tree), *([ast_grep_command(peer.binary, peer.rules, tree)] if peer else [])]
        try:
            rows.append(costs(commands, runs))
        except RunFailed as failure:
            print(f"{tree.name} is left out: {failure}")
            continue
        lines = rust_lines(tree)
        all_lines += lines
        report(tree.name, lines, rows[-1])
    totals = [Cost(sum(it.seconds for it in each), max(it.megabytes for it in each)) for each in zip(*rows)]
    report(f"all {len(rows)} (summed time, highest memory)", all_lines, totals)
    return int(len(rows) < len(trees))


def agree(binary: Path, trees: Sequence[Path]) -> int:
    failures = 0
    for tree in trees:
        command = linter_command(binary, tree)
        try:
            expected = findings(command, threads=1)
            others = {
                f"{MANY_THREADS} threads": findings(command, MANY_THREADS),
                "--no-skip": findings([*command, "--no-skip"], MANY_THREADS),
            }
            faults = [f"DIFFERENT with {name} ({found.count})" for name, found in others.items() if found != expected]
            print(f"{tree.name}: {expected.count} findings, {', '.join(faults) or 'identical'}", flush=True)
            failures += bool(faults)
        except RunFailed as failure:
            print(f"{tree.name}: {failure}")
            failures += 1
    print(f"{len(trees) - failures} of {len(trees)} trees agree")
    return int(failures > 0)


def growth(binary: Path, parent: Path, size: int, runs: int) -> int:
    headings = [f"{unit} {number:,}" for number in (size, size * GROWTH) for unit in ("s", "MB")]
    print_row("shape", [*headings, "time x", "memory x", "findings"])
    for shape in SHAPES:
        commands = [linter_command(binary, shape.write(number, parent)) for number in (size, size * GROWTH)]
        small, large = costs(commands, runs)
        ratios = [f"{large.seconds / small.seconds:.1f}", f"{large.megabytes / small.megabytes:.1f}"]
        # A run that gave up early would look fast.
        counts = "/".join(str(findings(command, MANY_THREADS).count) for command in commands)
        print_row(shape.name, [*cost_cells([small, large]), *ratios, counts])
    return 0


if __name__ == "__main__":
    sys.exit(main())
