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
    # The pass that must be blamed.
    blamed: str
    # A choice that the blame must name too, where the pass alone does not tell two bugs apart.
    choice: str | None = None


BUGS = [
    Bug(
        "Fold x | c to c, whatever the constant",
        "translator/src/simplify/evaluate.rs",
        "(Or, bits) if bits == ones => Some(constant),",
        "(Or, _) => Some(constant),",
        "fold",
    ),
    Bug(
        "Forget the second operand of a select of pointers",
        "translator/src/analysis/pointers/solver/instructions.rs",
        "self.any_of(&args[1..])",
        "self.any_of(&args[1..2])",
        "pointers",
    ),
    Bug(
        "Add where a signed remainder subtracts",
        "translator/src/lower/instructions/integers.rs",
        "SRem => b.sub(x,",
        "SRem => b.add(x,",
        "lower",
    ),
    Bug(
        "Take the wrong arm of a branch in the relooper",
        "translator/src/passes/structure/relooper.rs",
        "Stmt::If(condition, targets.map(go_to))",
        "Stmt::If(condition, [targets[0].max(targets[1]), targets[1]].map(go_to))",
        "structure",
        "relooper",
    ),
    Bug(
        "Take the wrong one of the ways into or out of a loop",
        "translator/src/passes/structure/nest.rs",
        "[lower, upper][side]",
        "[upper, lower][side]",
        "structure",
        "restructure",
    ),
    Bug(
        "Find a byte in its word by 4 bits and not by 8",
        "translator/src/passes/layout/accesses.rs",
        "unit.bytes - 1), 3)",
        "unit.bytes - 1), 2)",
        "legalise",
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


def with_bug(checkout: Path, bug: Bug) -> str:
    """The text of the bug's file, once it has the bug."""
    text = (checkout / bug.file).read_text()
    if text.count(bug.right) != 1:
        sys.exit(f"{bug.file} no longer has `{bug.right}` exactly once; update BUGS in scripts/drill.py.")
    return text.replace(bug.right, bug.wrong)


def plant(clone: Path, bug: Bug) -> str:
    (clone / bug.file).write_text(with_bug(clone, bug))
    return commit(clone, bug.subject)


def build(work: Path, name: str) -> Path:
    run(work / "clone", "cargo", "build", "--quiet", "--bin", "airdiff", "--target-dir", work / "target")
    return Path(shutil.copy(work / "target/debug/airdiff", work / name))


def is_blamed_on(group: dict[str, Any], bug: Bug) -> bool:
    cause = group["cause"] or {}
    choices = cause.get("tier", {}).get("choices", [])
    names_pass = cause.get("kind") == "pass" and cause["name"] == bug.blamed
    return names_pass and (bug.choice is None or bug.choice in choices)


def check_group(work: Path, airdiff: Path, group: dict[str, Any], good: str, planted: dict[str, Bug]) -> list[str]:
    """Bisects a group's first finding, and gives the problems with its reduction and its blame."""
    if group["reduced_instructions"] is None:
        return [f"the group `{group['title']}` was not reduced"]
    problems = []
    finding = (work / group["case"]).parent
    reduction = json.loads((finding / "triage.json").read_text())["reduction"]
    if reduction["to"] > MOST_INSTRUCTIONS or reduction["seconds"] > MOST_SECONDS:
        problems.append(f"{finding} did not shrink enough in time")
    found = run(work / "clone", airdiff, "bisect", finding / "reduced", "--good", good, "--target-dir", work / "target")
    # Bisection knows nothing of passes, so it is a second opinion on the blame.
    if not any(revision in found and is_blamed_on(group, bug) for revision, bug in planted.items()):
        problems.append(f"bisection of `{group['title']}` did not end at a bug in that pass")
    print(f"{group['findings']} findings, {group['title']}")
    print(f"  {reduction['from']} instructions to {reduction['to']} in {reduction['seconds']:.1f} s")
    print(f"  {found}", flush=True)
    return problems


def drill(work: Path, kernels: int) -> list[str]:
    """Gives the problems."""
    clone = work / "clone"
    work.mkdir(parents=True, exist_ok=True)
    for name in ["clone", "before", "after", "site"]:
        shutil.rmtree(work / name, ignore_errors=True)
    run(Path.cwd(), "git", "clone", "--quiet", ".", clone)
    sweep = ["sweep", "--generate", str(kernels), "--tier", "all", "--triage", "0", "--out"]

    good = run(clone, "git", "rev-parse", "HEAD")
    run(work, build(work, "airdiff-before"), *sweep, "before")
    planted = {plant(clone, bug): bug for bug in BUGS}
    commit(clone, "Change nothing")
    airdiff = build(work, "airdiff-after")
    run(work, airdiff, *sweep, "after", status=1)
    run(work, airdiff, "compare", "before", "after", status=1)
    print(run(work, airdiff, "triage", "after", "--time", "1200", status=1), flush=True)
    run(work, airdiff, "report", "before", "after", "--out", "site")

    groups = json.loads((work / "site/summary.json").read_text())["groups"]
    problems = []
    # One bug may show as several groups, if it needs other operations in each.
    for group in groups:
        problems += check_group(work, airdiff, group, good, planted)
    for bug in BUGS:
        if not any(is_blamed_on(group, bug) for group in groups):
            problems.append(f"no finding is blamed on `{bug.blamed}` for `{bug.subject}`")
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, nargs="?", help="without it, only check that each bug can be planted")
    parser.add_argument("kernels", type=int, nargs="?", default=100)
    arguments = parser.parse_args()
    for bug in BUGS:
        with_bug(Path.cwd(), bug)
    if arguments.work is None:
        return
    work: Path = arguments.work.resolve()
    if problems := drill(work, arguments.kernels):
        sys.exit("The drill failed: " + "; ".join(problems) + ".")
    print(f"The drill passed. The report is {work / 'site/index.html'}")


if __name__ == "__main__":
    main()
