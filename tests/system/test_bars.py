import subprocess
import sys

SCRIPT = """
import multiprocessing, os, threading
multiprocessing.set_start_method("forkserver")  # the default from Python 3.14 on
from turbo.system.bars import tqdm
for _ in tqdm(range(3), delay=60):
    print(threading.active_count(), flush=True)
os._exit(0)
"""


def test_a_bar_starts_no_thread_and_leaves_nothing_behind():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["1", "1", "1"], "")
