#!/usr/bin/env python3
"""Proves long periods of octal games on one thread, and writes them with their times to periods.csv.

Usage: results/periods.py [NIMLAB [CODE...]]

Only the rows of the codes that are named are replaced. By default those are all but 0.106, which takes half an hour.
"""

import csv
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent
QUICK_CODES = ("0.354", "0.054", "0.104", "0.454")
PEAK_UNITS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


def prove(nimlab: str, code: str) -> dict[str, object]:
    arguments = ["pattern", "--variant", code, "--max", "1e12", "--threads", "1"]
    with subprocess.Popen([nimlab, *arguments, "--format", "json"], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    (found,) = json.loads(output)
    return {
        **{field: found[field] for field in ("variant", "preperiod", "period", "status", "checked_to")},
        "seconds": f"{usage.ru_utime + usage.ru_stime:.2f}",
        "peak_megabytes": round(usage.ru_maxrss / PEAK_UNITS_PER_MEGABYTE),
        "command": shlex.join(["nimlab", *arguments]),
    }


def main() -> None:
    nimlab = sys.argv[1] if len(sys.argv) > 1 else str(HERE.parent / "target" / "release" / "nimlab")
    with (HERE / "periods.csv").open(newline="") as file:
        rows: dict[str, Mapping[str, object]] = {row["variant"]: row for row in csv.DictReader(file)}
    rows |= {code: prove(nimlab, code) for code in sys.argv[2:] or QUICK_CODES}
    with (HERE / "periods.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[QUICK_CODES[0]]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows.values())


if __name__ == "__main__":
    main()
