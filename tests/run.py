"""Runs every kind of test, several suites at a time, and ends with one line of totals.

A suite is a process. Its output is shown only if it fails.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAM_FOLDERS = ["tests/language", "tests/conformance", "examples"]

# A sanitizer's usual status is 1, which a test of a failing program would take for success.
SANITIZED = {
    "ITE_SANITIZED": "1",
    "ASAN_OPTIONS": "exitcode=99:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
}


def count_tap(output: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for verdict, rest in re.findall(r"^\s*(ok|not ok) \d+(.*)", output, re.MULTILINE):
        counts["skipped" if "# SKIP" in rest else "passed" if verdict == "ok" else "failed"] += 1
    return counts


def count_unittest(output: str) -> Counter[str]:
    ending = re.search(r"^Ran (\d+) tests? in .*\n\n(.*)", output, re.MULTILINE)
    if not ending:
        return Counter()
    details = Counter({name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", ending[2])})
    failed, skipped = details["failures"] + details["errors"], details["skipped"]
    return Counter(passed=max(int(ending[1]) - failed - skipped, 0), failed=failed, skipped=skipped)


@dataclass
class Suite:
    name: str
    command: list[str]
    count: Callable[[str], Counter[str]] = count_tap
    folder: Path = ROOT

    def run(self, environment: dict[str, str]) -> tuple[Counter[str], str]:
        result = subprocess.run(
            self.command,
            cwd=self.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        output = result.stdout.decode(errors="replace")
        counts = self.count(output)
        # A suite that crashed, or found nothing to run, must not look like one that passed.
        if not counts["failed"] and (result.returncode != 0 or not any(counts.values())):
            counts["failed"] = 1
            output += f"\nThe suite ended with status {result.returncode}.\n"
        return counts, output


def unit_suites(options: argparse.Namespace) -> Iterator[Suite]:
    for source in sorted(ROOT.glob("tests/unit/test_*.c")):
        yield Suite(f"unit/{source.stem}", [str(options.build / "tests/unit" / source.stem)])


def program_suites(options: argparse.Namespace) -> Iterator[Suite]:
    command = [str(options.build / "ite"), "test", "--format", "tap"]
    if options.sanitized:
        command.append("--gc-stress")
    for folder in PROGRAM_FOLDERS:
        found = [path.relative_to(ROOT) for path in sorted((ROOT / folder).rglob("*.ite"))]
        paths = [str(path) for path in found if "assignments" not in path.parts]
        yield Suite(folder, command + paths)
        yield Suite(f"{folder} with the JIT", [*command, "--jit", "always", *paths])


def command_suites(_: argparse.Namespace) -> Iterator[Suite]:
    for source in sorted(ROOT.glob("tests/commands/test_*.py")):
        command = [sys.executable, "-B", "-m", "unittest", source.stem]
        yield Suite(f"commands/{source.stem}", command, count_unittest, source.parent)


def random_suites(options: argparse.Namespace) -> Iterator[Suite]:
    checker = str(options.build / "tests/random/random")
    yield Suite("random/seeds", [checker, "-n", "200" if options.sanitized else "1000"])


def browser_suites(_: argparse.Namespace) -> Iterator[Suite]:
    for package in ROOT.glob("tests/browser/package.json"):
        yield Suite("browser", ["npm", "--silent", "test"], folder=package.parent)


# The slowest kinds come first, so that no core waits for one long suite at the end.
KINDS = {
    "browser": browser_suites,
    "commands": command_suites,
    "random": random_suites,
    "programs": program_suites,
    "unit": unit_suites,
}


def summary(counts: Counter[str]) -> str:
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    return f"{counts['passed']} passed, {counts['failed']} failed{skipped}"


def run_suites(suites: list[Suite], environment: dict[str, str], jobs: int) -> Counter[str]:
    totals: Counter[str] = Counter()
    pool = ThreadPoolExecutor(jobs)
    try:
        running = {pool.submit(suite.run, environment): suite for suite in suites}
        for finished in as_completed(running):
            counts, output = finished.result()
            totals += counts
            if counts["failed"]:
                print(re.sub(r"^ok \d+.*\n", "", output, flags=re.MULTILINE))
            verdict = "FAILED" if counts["failed"] else "ok"
            print(f"{verdict:<7}{running[finished].name:<37} {summary(counts)}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    return totals


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=lambda path: Path(path).resolve(), default=ROOT / "build")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--sanitized", action="store_true", help="the build has sanitizers")
    parser.add_argument("kinds", nargs="+", choices=list(KINDS))
    options = parser.parse_args()

    # A test that runs make starts afresh, without the variables of the make that runs us.
    inherited = ("MAKE", "MFLAGS", "BUILD", "CFLAGS", "CPPFLAGS", "LDFLAGS", "ONLY", "TEST_FLAGS")
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(inherited)
    }
    environment.update(ITE=str(options.build / "ite"), CMOCKA_MESSAGE_OUTPUT="TAP")
    if options.sanitized:
        environment.update(SANITIZED)

    suites = [suite for kind in KINDS if kind in options.kinds for suite in KINDS[kind](options)]
    totals = run_suites(suites, environment, options.jobs)
    print(summary(totals))
    return 1 if totals["failed"] or not totals["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
