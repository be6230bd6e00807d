#!/usr/bin/env python3
"""Runs nimlab and ogsolve side by side, checks that they agree, and prints the ratios.

ogsolve is under the GPL and is only run, as a program. Times are wall-clock, of whole processes.
"""

import argparse
import itertools
import json
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEER_VERSION = "0.0.7"
METHODS = ("rcs", "rc2s", "rc", "rc2", "naive")
SHORT_RUN_SECONDS = 2.0


@dataclass(frozen=True)
class Work:
    code: str
    last: int | None
    """The last heap; None to go on to the proof of the period."""
    floor: float
    likely_best: str
    """ogsolve's method to try first. The others are stopped once they are slower."""
    shared_floor: float = 0
    """The floor on two threads."""
    laps: int = 1
    """nimlab goes so many times as far, and its time is divided by that. For games whose heaps all cost the same."""


WORKS = (
    Work("0.6", 2**20, 8, "rcs", 17),
    Work("0.376", None, 25, "rcs"),
    Work("0.007", 2**17, 3, "rc", 7),
    Work("0.06", 2**17, 2, "naive", 6.5),
    Work("0.16", None, 1.5, "rcs"),
    Work("0.56", None, 1.5, "rcs"),
    Work("0.127", None, 1.5, "rc2s"),
    Work("0.104", 10_000_000, 2, "rc2s", laps=20),
    Work("0.106", 10_000_000, 25, "rc2s", laps=100),
)


def timed(command: list[str], patience: float | None = None) -> tuple[float, str]:
    """The time and output of a command; of the best of five runs, if it is short."""
    runs: list[tuple[float, str]] = []
    while not runs or (len(runs) < 5 and min(runs)[0] < SHORT_RUN_SECONDS):
        began = time.perf_counter()
        try:
            done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=patience)
        except subprocess.TimeoutExpired:
            break
        runs.append((time.perf_counter() - began, done.stdout))
    return min(runs, default=(float("inf"), ""))


def install_peer() -> Path:
    folder = ROOT / "target" / "ogsolve"
    command = ["cargo", "install", "ogsolve", "--version", PEER_VERSION, "--root", str(folder)]
    subprocess.run(command, check=True, env={**os.environ, "RUSTFLAGS": "-C target-cpu=native"})
    return folder / "bin" / "ogsolve"


def build_nimlab() -> Path:
    subprocess.run(["cargo", "build", "--release"], check=True, cwd=ROOT)
    return ROOT / "target" / "release" / "nimlab"


def run_peer(peer: Path, work: Work, last: int) -> tuple[float, str, str]:
    """The time, output and name of ogsolve's fastest method."""
    best = (float("inf"), "", "")
    for method in sorted(METHODS, key=lambda method: method != work.likely_best):
        patience = best[0] if best[2] else None
        best = min(best, (*timed([str(peer), work.code, "-m", method, "-n", str(last)], patience), method))
    return best


def run_nimlab(nimlab: Path, variant: str, last: int | None, threads: int) -> tuple[float, str]:
    task = ["pattern", "--max", "1e9"] if last is None else ["grundy", "--summary", "--max", str(last)]
    return timed([str(nimlab), *task, "--variant", variant, "--threads", str(threads), "--format", "json"])


def checksum(nimlab: Path, code: str, last: int) -> int:
    """Fletcher's two sums, modulo 2^16, of all of nimlab's values, which is what ogsolve prints for its own."""
    command = [str(nimlab), "grundy", "--variant", code, "--max", str(last), "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        values = [int(row.split(b",")[1]) for row in itertools.islice(process.stdout, 1, None)]
    return sum(itertools.accumulate(values)) % 2**16 << 16 | sum(values) % 2**16


def compare(nimlab: Path, peer: Path, work: Work) -> tuple[float, bool]:
    """Prints one row. Returns ogsolve's time, and whether the floor was reached."""
    our_last = work.last and work.laps * work.last
    (ours, answer), (shared, shared_answer) = (run_nimlab(nimlab, work.code, our_last, threads) for threads in (1, 2))
    ours, shared = ours / work.laps, shared / work.laps
    if work.last is None:
        (found,) = json.loads(answer)
        theirs, output, method = run_peer(peer, work, found["checked_to"] + 10)
        agree = f"period of length {found['period']} and pre-period {found['preperiod']}\n" in output
    else:
        theirs, output, method = run_peer(peer, work, work.last)
        agree = [int(text, 16) for text in re.findall(r"checksum: (\w+)", output)] == [
            checksum(nimlab, work.code, work.last)
        ]
    if not agree or answer != shared_answer:
        sys.exit(f"{work.code}: the answers differ\n{answer}\n{shared_answer}\n{output}")
    name = f"{work.code} to " + (f"{work.last:,}" if work.last else "its proof")
    return theirs, report(name, f"{theirs:.3f} ({method})", theirs, (ours, shared), (work.floor, work.shared_floor))


def report(name: str, peer: str, theirs: float, times: tuple[float, float], floors: tuple[float, float]) -> bool:
    """The times and the floors are for one thread and for two."""
    runs = list(zip(times, floors, strict=True))
    figures = " | ".join(f"{ours:.3f} | {theirs / ours:.1f}× | {floor}×" for ours, floor in runs)
    print(f"| {name} | {peer} | {figures} |", flush=True)
    return all(theirs / ours >= floor for ours, floor in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nimlab", type=Path, help="use this program instead of building it")
    parser.add_argument("--peer", type=Path, help="use this ogsolve instead of installing it")
    parser.add_argument("codes", nargs="*", help="measure only these games")
    options = parser.parse_args()
    nimlab, peer = options.nimlab or build_nimlab(), options.peer or install_peer()
    print("| Work | ogsolve, s | One thread, s | Ratio | Floor | Two threads, s | Ratio | Floor |\n" + "|---" * 8 + "|")
    reached = []
    for work in (work for work in WORKS if work.code in options.codes or not options.codes):
        theirs, passed = compare(nimlab, peer, work)
        reached.append(passed)
        if work.code == "0.6":
            times = run_nimlab(nimlab, "grundy", work.last, 1)[0], run_nimlab(nimlab, "grundy", work.last, 2)[0]
            reached.append(report(f"Grundy's game to {work.last:,}", "as for 0.6", theirs, times, (10, 0)))
    if not all(reached):
        sys.exit("a ratio is below its floor")


if __name__ == "__main__":
    main()
