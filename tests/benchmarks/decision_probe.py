"""For each game's file and seed on its input, the CPU seconds of an early decision of rhNEAT."""

import sys
import time

from core import resolve, start

TICKS = 25

for line in sys.stdin:
    seed, file = line.strip().split(" ", 1)
    values = {"run.game": file, "run.seed": int(seed), "run.episodes": 1}
    with start(resolve(values), workers=0, genomes=False) as run:
        began = time.thread_time()
        while run.tick < TICKS and not run.finished:
            run.step()
        print((time.thread_time() - began) / run.tick, run.generation, run.scene.score, flush=True)
