import subprocess
import sys


def test_they_load_away_from_the_callers_thread():
    script = """
import sys, threading, time
threads = set()
def note(event, arguments):
    if event == "import" and arguments[0] == "numba":
        threads.add(threading.current_thread())
sys.addaudithook(note)

from workbench.model.species_kernels import are_loaded
while not are_loaded():
    time.sleep(0.01)
assert threads and threading.main_thread() not in threads
assert sys.modules["core.neat.species"].speciate.signatures
"""
    subprocess.run([sys.executable, "-c", script], check=True)
