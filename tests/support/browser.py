"""A real browser that reaches nothing but the page's own file or server."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=120_000)  # the limit only ends a hung test


@contextmanager
def browser():
    chromium = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    )
    if chromium is None:
        pytest.skip("there is no chromium on the PATH, and CHROMIUM names none")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            args=[
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--enable-unsafe-swiftshader",  # WebGL without a graphics card
            ],
        )


@contextmanager
def opened_map(chromium, address, size=(1280, 720)):
    """Afterwards, the page must have raised no error and asked for nothing from elsewhere."""
    with chromium.new_context(viewport={"width": size[0], "height": size[1]}) as context:
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.set_default_timeout(120_000)
        page, problems = context.new_page(), []
        own = (address.partition("#")[0], "blob:", "data:")
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith(own) or problems.append(r.url))
        page.goto(address)
        yield page
        assert problems == []


def settled(page):
    """Once it has drawn all that was chosen."""
    page.wait_for_selector("body[aria-busy=false]")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page


def choose(page, **labels):
    settled(page)
    for name, label in labels.items():
        page.select_option(f"#{name}", label=label)
    settled(page)


def facts(page):
    """Of the hexagon that is open."""
    expect(settled(page).locator("#details")).to_be_visible()
    names, texts = (page.locator(tag).all_text_contents() for tag in ("dt", "dd"))
    return dict(zip(names, texts, strict=True))


def colour_at_centre(page):
    return settled(page).evaluate(
        """() => {
            const canvas = document.querySelector("canvas");
            const [x, y] = [canvas.width / 2, canvas.height / 2];
            return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
        }"""
    )


def legend_at_centre(page):
    """The label of the colour in the middle of the map."""
    colour = "rgb({}, {}, {})".format(*colour_at_centre(page))
    return page.locator(f'#legend div:has(i[style*="{colour}"])').text_content()
