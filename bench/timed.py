"""Runs a command, and adds a line to standard error with its time and peak memory. Node cannot read a child's."""
import json
import os
import subprocess
import sys
import time

start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
figures = {
    "seconds": time.perf_counter() - start,
    "cpuSeconds": usage.ru_utime + usage.ru_stime,
    "megabytes": usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024),
}
print("\n" + json.dumps(figures), file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
