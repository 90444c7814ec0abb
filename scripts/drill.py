"""The triage drill, which scripts/drill starts. It tests the commit that is checked out."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

MOST_INSTRUCTIONS = 25
MOST_SECONDS = 120


class Bug(NamedTuple):
    subject: str
    file: str
    right: str
    wrong: str
    cause: dict[str, Any]


# One in a pass, one in a tier, and one that every tier shares.
BUGS = [
    Bug(
        "Fold x | c to c, whatever the constant",
        "translator/src/simplify/evaluate.rs",
        "(Or, bits) if bits == ones => Some(constant),",
        "(Or, _) => Some(constant),",
        {"kind": "pass", "name": "fold"},
    ),
    Bug(
        "Take the wrong arm of a branch in the relooper",
        "translator/src/structure/relooper.rs",
        "Stmt::If(condition, targets.map(go))",
        "Stmt::If(condition, [targets[0].max(targets[1]), targets[1]].map(go))",
        {"kind": "tier", "axis": "flow", "choices": ["relooper"]},
    ),
    Bug(
        "Add where a signed remainder subtracts",
        "translator/src/lower/arithmetic.rs",
        "SRem => b.sub(x,",
        "SRem => b.add(x,",
        {"kind": "lowering"},
    ),
]


def run(folder: Path, *command: str | Path, status: int = 0) -> str:
    print("$", *command, file=sys.stderr, flush=True)
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != status:
        sys.exit(f"{done.stdout}The drill failed: the exit status is {done.returncode}, and not {status}.")
    return done.stdout.strip()


def commit(clone: Path, subject: str) -> str:
    settings = ["-c", "user.name=drill", "-c", "user.email=drill@example.invalid", "-c", "commit.gpgsign=false"]
    run(clone, "git", *settings, "commit", "--quiet", "--all", "--allow-empty", "--message", subject)
    return run(clone, "git", "rev-parse", "HEAD")


def plant(clone: Path, bug: Bug) -> str:
    file = clone / bug.file
    text = file.read_text()
    if text.count(bug.right) != 1:
        sys.exit(f"{bug.file} no longer has `{bug.right}` exactly once; update BUGS in scripts/drill.py.")
    file.write_text(text.replace(bug.right, bug.wrong))
    return commit(clone, bug.subject)


def build(work: Path, name: str) -> Path:
    run(work / "clone", "cargo", "build", "--quiet", "--bin", "airdiff", "--target-dir", work / "target")
    return Path(shutil.copy(work / "target/debug/airdiff", work / name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("kernels", type=int, nargs="?", default=40)
    arguments = parser.parse_args()
    work: Path = arguments.work.resolve()
    clone = work / "clone"
    work.mkdir(parents=True, exist_ok=True)
    for name in ["clone", "before", "after", "site"]:
        shutil.rmtree(work / name, ignore_errors=True)
    run(Path.cwd(), "git", "clone", "--quiet", ".", clone)
    sweep = ["sweep", "--generate", str(arguments.kernels), "--tier", "all", "--triage", "0", "--out"]

    good = run(clone, "git", "rev-parse", "HEAD")
    run(work, build(work, "airdiff-before"), *sweep, "before")
    culprits = [plant(clone, bug) for bug in BUGS]
    commit(clone, "Change nothing")
    airdiff = build(work, "airdiff-after")
    run(work, airdiff, *sweep, "after", status=1)
    run(work, airdiff, "compare", "before", "after", status=1)
    print(run(work, airdiff, "triage", "after", "--time", "1200", status=1), flush=True)
    run(work, airdiff, "report", "before", "after", "--out", "site")

    groups = json.loads((work / "site/summary.json").read_text())["groups"]
    problems = [] if len(groups) == len(BUGS) else [f"the report has {len(groups)} groups"]
    for bug, culprit in zip(BUGS, culprits, strict=True):
        group = next((group for group in groups if group["cause"] == bug.cause), None)
        if group is None or group["reduced_instructions"] is None:
            problems.append(f"no reduced finding has the cause {bug.cause}")
            continue
        finding = (work / group["case"]).parent
        reduction = json.loads((finding / "triage.json").read_text())["reduction"]
        if reduction["to"] > MOST_INSTRUCTIONS or reduction["seconds"] > MOST_SECONDS:
            problems.append(f"{finding} did not shrink enough in time")
        found = run(clone, airdiff, "bisect", finding / "reduced", "--good", good, "--target-dir", work / "target")
        if culprit not in found:
            problems.append(f"bisection of {finding} did not end at {culprit}")
        print(f"{bug.subject}: {group['findings']} findings, {group['title']}")
        print(f"  {reduction['from']} instructions to {reduction['to']} in {reduction['seconds']:.1f} s")
        print(f"  {found}", flush=True)
    if problems:
        sys.exit("The drill failed: " + "; ".join(problems) + ".")
    print(f"The drill passed. The report is {work / 'site/index.html'}")


if __name__ == "__main__":
    main()
