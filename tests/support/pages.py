"""What the tests in a browser share."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

MARKUP = '<img src=x id="bad">\'"></title></svg>{{7*7}}'


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def outside_playwright(coroutine):
    """Playwright has this thread's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()
