"""The memory of a forum that has been used for everything, and then left alone."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from io import BytesIO

from PIL import Image
from urllib3 import encode_multipart_formdata

from bench.pages import Kind
from bench.processes import Memory, Stack
from bench.visitors import Request, Visitor, Who

AT_ONCE = 6  # so that each request is likely to reach each web process
SCREEN = (2560, 1440)


@dataclass(frozen=True)
class Footprint:
    after_use: Memory
    idle: Memory


def measure_memory(
    kinds: list[Kind], visitors: dict[Who, Visitor], stack: Stack, *, idle: float
) -> Footprint:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(visitors[Who.BOT].fetch, [_upload() for _ in range(AT_ONCE)]))
        for kind in kinds:
            if kind.who != Who.MEMBER or not kind.has_budget:  # visitors have asked for the same
                list(pool.map(visitors[kind.who].fetch, kind.take(AT_ONCE)))
    after_use = stack.memory()
    time.sleep(idle)
    return Footprint(after_use, stack.memory())


def _upload() -> Request:
    screenshot = BytesIO()
    Image.effect_noise((64, 36), 60).resize(SCREEN, Image.Resampling.NEAREST).convert("RGB").save(
        screenshot, "PNG"
    )
    return Request(
        "/api/v1/uploads/", *encode_multipart_formdata({"image": ("screen.png", screenshot.getvalue())})
    )
