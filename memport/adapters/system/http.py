"""Reads a streamed reply line by line."""

from collections.abc import AsyncIterator

import httpx2


async def lines_of(response: httpx2.Response) -> AsyncIterator[bytes]:
    """httpx2's own reader refuses a line over 1 MB, and the report on a large library is one longer line."""
    begun: list[bytes] = []
    async for block in response.aiter_bytes():
        *ends, rest = block.split(b"\n")
        for end in ends:
            yield b"".join([*begun, end])
            begun.clear()
        begun.append(rest)
    if last := b"".join(begun):
        yield last
