"""What the tests in a browser share."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.panel import PASSWORD

MARKUP = '<img src=x id="bad">\'"></title></svg>{{7*7}}'


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def outside_playwright(coroutine):
    """Playwright has this thread's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


def visit(page, daemon, path, library, **query):
    return page.goto(f"{daemon.url}/explore/{path}?{urlencode({'library': library, **query})}")


def save(page, button="Save", /, **typed):
    for label, text in typed.items():
        page.get_by_label(label, exact=True).fill(text)
    click(page, button)


def sign_in(page, address, name="root"):
    page.goto(address)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")


def confirms(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def refuses(page, text):
    expect(page.get_by_role("alert")).to_contain_text(text)
