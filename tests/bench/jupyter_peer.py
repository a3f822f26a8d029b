"""For SessionBench.cpp: what a Jupyter kernel takes for CODE. It prints lists of milliseconds, and megabytes."""
import json
import sys
import time
from pathlib import Path

from jupyter_client.manager import start_new_kernel

CODE, STARTS, CALLS, IDLE = sys.argv[1], *map(int, sys.argv[2:])


def run(client, code):
    assert client.execute_interactive(code, output_hook=lambda message: None)["content"]["status"] == "ok"


def start():
    manager, client = start_new_kernel()
    run(client, CODE)
    return manager, client


def stop(manager, client):
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def timed(work, *arguments):
    begun = time.perf_counter()
    return work(*arguments), (time.perf_counter() - begun) * 1000


def megabytes_of(manager):
    lines = Path(f"/proc/{manager.provisioner.pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("Pss:")) * 1024 / 1e6


starts = []
for _ in range(STARTS):
    kernel, milliseconds = timed(start)
    starts.append(milliseconds)
    stop(*kernel)

kernels = [start()]
calls = [timed(run, kernels[0][1], "1 + 1")[1] for _ in range(CALLS)]
kernels += [start() for _ in range(IDLE - 1)]
print(json.dumps({"starts": starts, "calls": calls, "megabytes": sum(megabytes_of(each) for each, _ in kernels)}))
for kernel in kernels:
    stop(*kernel)
