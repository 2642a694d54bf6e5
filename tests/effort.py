"""Limits on processor time that catch quadratic work, and that a slow or busy machine cannot trip."""

import gc
import time

ATTEMPTS = 3
YARDSTICK_SECONDS = 0.02  # on the idle machine that the limits were chosen on


def within(seconds, work, *arguments, clock=time.process_time):
    """Whether `work` fits in that time, stretched by how slowly this machine is running just now."""
    gc.freeze()  # or a collection would spend longer on the other tests' objects than the work takes
    for _ in range(ATTEMPTS):
        spent = _spent(work, *arguments, clock=clock)
        if spent < seconds or spent < seconds * _spent(_yardstick) / YARDSTICK_SECONDS:
            return True
    return False


def _spent(work, *arguments, clock=time.process_time):
    started = clock()
    work(*arguments)
    return clock() - started


def _yardstick():
    return sorted(str(number * 7919 % 100_003) for number in range(60_000))
