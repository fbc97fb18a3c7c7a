"""What a selection costs from Python, beside a dict look-up with a tuple key."""

import timeit

import jarnevon

table = jarnevon.Table()
by_tuple = {}
for m in range(1, 1001):
    table.add({"block": 64}, 1.0, m=m, n=4096, k=512, dtype="f16")
    by_tuple[m, 4096, 512, "f16"] = "block=64"


def nanoseconds(statement: str) -> float:
    loop = f"for m in range(1, 1001): {statement}"
    return min(timeit.repeat(loop, number=100, repeat=7, globals=globals())) * 1e4


select = nanoseconds("table.select(m=m, n=4096, k=512, dtype='f16').id")
baseline = nanoseconds("by_tuple[m, 4096, 512, 'f16']")
print(f"select={select:.0f} ns dict={baseline:.0f} ns ratio={select / baseline:.1f}")
