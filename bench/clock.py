"""Times the peers."""

import statistics
import time
from collections.abc import Callable


def median_ms(call: Callable[[], object]) -> float:
    times = []
    for _ in range(4):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])
