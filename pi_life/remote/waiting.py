"""Waiting for the loop. It is not in `link`, so that asyncio loads after the first frame."""

import asyncio
from functools import partial

from pi_life.commands import Acknowledge
from pi_life.remote.link import Link


async def caught_up(link: Link) -> None:
    """Until the loop has applied all that was sent, and has brought `link` up to date."""
    done = asyncio.Event()
    link.send(Acknowledge(partial(asyncio.get_running_loop().call_soon_threadsafe, done.set)))
    await done.wait()
