"""Forks, threads and Ctrl-C. Each case has a process of its own, and a hang is its failure."""

import sys

import pytest
from support.builds import run

PRELUDE = """
import os, signal, threading
import gezi

noise = gezi.CentredBinomial(2)

def in_a_child(work):
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        signal.alarm(30)
        os.write(writer, work())
        os._exit(0)
    os.close(writer)
    assert os.waitpid(child, 0)[1] == 0, "the child hung"
    with open(reader, "rb") as result:
        return result.read()
"""

NEW_KEYS = """
scheme, sampler, seeded = gezi.RLWE(256, 12289, 2), gezi.Sampler(), gezi.Sampler(1)

def keys(source):
    def make():
        return scheme.generate(source)[1]
    return {*(in_a_child(make) for _ in range(3)), make()}

assert len(keys(sampler)) == 4 and len(keys(seeded)) == 1
"""

FORK_DURING_A_CALL = """
sampler, state, key = gezi.Sampler(1), gezi.Hash("SHA-256"), gezi.generate("ML-DSA-44")
block, done = bytes(1 << 22), threading.Event()

def repeat(work):
    while not done.is_set():
        work()

def use_all():
    noise.sample(8, sampler)
    state.update(b"x")
    return state.digest() + gezi.generate("ML-DSA-44").public_key().public_bytes_raw()

for work in (
    lambda: noise.sample(1 << 19, sampler),
    lambda: state.update(block),
    lambda: gezi.generate("ML-DSA-87").public_key(),
):
    threading.Thread(target=repeat, args=[work], daemon=True).start()
try:
    for _ in range(20):
        in_a_child(use_all)
finally:
    done.set()
    for thread in threading.enumerate()[1:]:
        thread.join()
"""

# The trace function raises at each line in turn, as Ctrl-C may. A debugger or a notebook keeps the
# traceback, and with it any lock that only a finaliser would release.
CTRL_C = """
import itertools, sys

sampler, kept = gezi.Sampler(), []
signal.alarm(30)
for last in itertools.count():
    events = itertools.count()

    def interrupt(frame, event, value):
        if next(events) == last:
            raise KeyboardInterrupt
        return interrupt

    sys.settrace(interrupt)
    try:
        noise.sample(8, sampler)
        break
    except KeyboardInterrupt as error:
        kept.append(error)
    finally:
        sys.settrace(None)
    noise.sample(8, sampler)
assert len(kept) > 5
"""

SHARED_BY_THREADS = """
from concurrent.futures import ThreadPoolExecutor

shared, alone = gezi.Sampler(1), gezi.Sampler(1)
with ThreadPoolExecutor(4) as pool:
    drawn = list(pool.map(lambda _: noise.sample(1 << 14, shared).tobytes(), range(64)))
assert sorted(drawn) == sorted(noise.sample(1 << 14, alone).tobytes() for _ in range(64))
"""


@pytest.mark.parametrize("case", ["NEW_KEYS", "FORK_DURING_A_CALL", "CTRL_C", "SHARED_BY_THREADS"])
def test_nothing_repeats_or_hangs(case):
    run(sys.executable, "-c", PRELUDE + globals()[case], timeout=120)
