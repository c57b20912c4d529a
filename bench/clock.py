"""Times the peers."""

import statistics
import time
from collections.abc import Callable


def median_ms(call: Callable[[], object], runs: int = 3) -> float:
    """After one more run to warm up."""
    times = []
    for _ in range(1 + runs):
        start = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])
