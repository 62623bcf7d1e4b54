"""Chromium, and the demo's page as a visitor uses it."""

import os
import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

PHONE = {"width": 390, "height": 800}
DESKTOP = {"width": 1280, "height": 760}
PATIENCE_MS = 120_000


def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH")
    return path


class Visitor:
    def __init__(self, page):
        self.page = page
        self.channel = page.locator("#messages")
        self.thread = page.locator("#replies")
        self.modal = page.locator("#modal")

    async def become(self, name):
        (person,) = await self.page.get_by_label("You are").select_option(label=name)
        await expect(self.page.locator("body")).to_have_attribute("data-person", person)

    async def open(self, name):
        if await self.page.locator("#menu").is_visible():
            await self.page.locator("#menu").click()
        await self.place(name).click()
        await expect(self.page.locator("#title")).to_have_text(name)
        await expect(self.page.locator("#thread")).to_be_hidden()

    def place(self, name):
        return self.page.locator("button.place", has_text=name)

    async def say(self, text, box="Message"):
        field = self.page.get_by_role("textbox", name=box, exact=True)
        await field.fill(text)
        await field.press("Enter")

    async def reply(self, text):
        await self.say(text, box="Reply")


@asynccontextmanager
async def visiting(url, viewport=DESKTOP, **device):
    """Fails on any error in the page's scripts, and on anything that its security policy had to block."""
    executable, errors = chromium(), []
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=executable)
        page = await browser.new_page(viewport=viewport, **device)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        try:
            await page.goto(url)
            await page.wait_for_selector("body[data-person]")
            yield Visitor(page)
        finally:
            await browser.close()
            assert not errors
