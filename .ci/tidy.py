"""Runs clang-tidy on every unit of a finished build, except those unchanged since they last passed."""
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
BUILD = Path(sys.argv[1]).resolve()
PASSED = BUILD / "tidy-passed"
HEADERS = BUILD / "clang-headers"


def fingerprint(unit: dict[str, str]) -> str:
    """Covers the command, the configuration and every file that the compiler read."""
    output = unit["command"].split(" -o ")[1].split()[0]
    listing = subprocess.run(["ninja", "-t", "deps", output], cwd=BUILD, check=True, capture_output=True, text=True)
    digest = hashlib.sha256(unit["command"].encode() + Path(".clang-tidy").read_bytes())
    for path in [unit["file"], *(line.strip() for line in listing.stdout.splitlines()[1:] if line)]:
        digest.update((BUILD / path).read_bytes())
    return digest.hexdigest()


def check(unit: dict[str, str]) -> bool:
    stamp = PASSED / fingerprint(unit)
    if not stamp.exists():
        result = subprocess.run([TIDY, "--quiet", "--config-file=.clang-tidy", "-p", BUILD, unit["file"],
                                 f"--extra-arg-before=-isystem{HEADERS}",
                                 # libstdc++ 12's stable_sort calls a deprecated function. GCC checks our own code.
                                 "--extra-arg=-Wno-deprecated-declarations"],
                                capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
            return False
        stamp.touch()
    return True


def main() -> None:
    PASSED.mkdir(exist_ok=True)
    units = [unit for unit in json.loads((BUILD / "compile_commands.json").read_text())
             if "_autogen/" not in unit["file"] and "/.rcc/" not in unit["file"]
             and "cs_resources" not in unit["command"]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(check, units)).count(False)
    print(f"clang-tidy: {len(units) - failures} of {len(units)} units are clean")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
