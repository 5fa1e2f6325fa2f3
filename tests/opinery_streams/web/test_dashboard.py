"""The dashboard, in Chromium."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import launch_options
from tests.support.web import ODD_NAME, TOKEN, served

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(site):
    """After `site`, which can't start inside Playwright's event loop."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**launch_options(), args=["--disable-quic"])


def aside(work, *arguments):
    """Playwright keeps an event loop running on this thread."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work, *arguments).result()


@contextmanager
def opened(browser, server, **options):
    """The page may raise no error, break no policy, and ask no other host."""
    faults = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page.goto(server.url)
        yield page
    assert not faults


@pytest.fixture
def page(browser, server):
    with opened(browser, server) as made:
        yield made


def test_the_leaderboard_moves_live_and_keeps_the_focus(page, site):
    names = page.locator("#leaderboard .name")
    expect(names).to_have_text([row["photo"] for row in site.server.get("photos", limit=10)["rows"]])
    leader = names.first.text_content()
    names.first.focus()
    praise = [{"id": f"n{n}", "photo": "newcomer", "text": "Stunning, perfect! A masterpiece."} for n in range(30)]
    aside(site.publish, "comments", praise)
    expect(names.first).to_have_text("newcomer")
    expect(page.locator(":focus")).to_have_text(leader)
    aside(site.publish, "comments", [{"id": comment["id"], "deleted": True} for comment in praise])
    expect(names.first).to_have_text(leader)


def test_good_pictures_of_sad_subjects_stand_out(page, server):
    photos = server.get("photos", limit=100)["rows"]
    expect(page.locator(".dot")).to_have_count(len(photos))
    expect(page.locator(".dot.standout")).to_have_count(sum(row["po"] > 0 > row["gs"] for row in photos))
    page.locator(".standouts").get_by_text("shrinking-glacier").click()
    expect(page.locator("#detail mark.gs.complaint", has_text="tragic")).to_be_visible()


def test_the_keyboard_goes_down_to_products_months_and_sentences(page):
    ink = page.get_by_role("table", name="printer").get_by_role("link", name="ink")
    ink.press("Enter")
    drawer = page.get_by_role("dialog")
    drawer.get_by_role("link", name="Inkwell 200").press("Enter")
    expect(drawer.get_by_role("region", name="Latest praise")).to_contain_text("None.")
    drawer.get_by_role("link", name="2025-08: 1 complaint").press("Enter")
    expect(drawer.locator(".quote")).to_have_text(["This printer eats ink like there is no tomorrow."])
    page.keyboard.press("Escape")
    expect(ink).to_be_focused()
    expect(drawer).to_be_hidden()


def test_a_product_shows_its_verdict_and_its_typical_figure(page, site):
    texts = {"Thirsty": ["It guzzles gas.", "I get 15 mpg."], "Frugal": ["It uses very little gas.", "I get 41 mpg."]}
    reviews = [
        {"id": f"{product}{n}", "domain": "van", "product": product, "text": text}
        for product, said in texts.items()
        for n, text in enumerate(said * 10)
    ]
    aside(site.publish, "reviews", reviews)
    page.get_by_role("table", name="van").get_by_role("link", name="fuel").click()
    products = page.get_by_role("dialog").get_by_role("table", name="Products")
    expect(products.locator("small")).to_have_text(
        ["15 mpg, from 10 reviews", "worse", "41 mpg, from 10 reviews", "better"]
    )
    aside(site.publish, "reviews", [{"id": review["id"], "deleted": True} for review in reviews])


def test_event_text_stays_text_and_spans_count_code_points(page):
    page.locator(".dot").first.dispatch_event("click", {"bubbles": True})
    expect(page.locator("#drawer-title")).to_have_text(ODD_NAME)
    expect(page.locator("#detail .quote")).to_have_text("😀😀 <b>Lovely</b> light <img src=x>")
    expect(page.locator("#detail .quote mark")).to_have_text("Lovely")
    page.get_by_role("button", name="Close").click()
    page.get_by_role("table", name=ODD_NAME).get_by_role("link").click()
    page.get_by_role("dialog").get_by_role("table").get_by_role("link", name=ODD_NAME).click()
    expect(page.locator(".filters")).to_contain_text(ODD_NAME)
    expect(page.locator("#detail mark")).to_contain_text("eats ink")
    expect(page.locator("main img, dialog img, i")).to_have_count(0)


def test_the_box_explains_what_is_typed(page):
    page.get_by_role("textbox").press_sequentially("📷📷 Lovely colours, but it eats ink.")
    expect(page.get_by_role("region", name="As a product review").locator("mark.complaint")).to_have_text("it eats ink")
    expect(page.get_by_role("region", name="As a photo comment").locator("mark.praise")).to_have_text("Lovely")


def test_it_fits_a_phone_in_dark_mode(browser, server):
    with opened(browser, server, viewport={"width": 340, "height": 700}, color_scheme="dark") as page:
        expect(page.locator(".dot").first).to_be_visible()
        page.get_by_role("table", name=ODD_NAME).get_by_role("link").click()
        expect(page.locator("#detail mark")).to_be_visible()
        for part in "html", "dialog":
            assert page.locator(part).evaluate("part => part.scrollWidth") <= 340
        expect(page.locator("body")).to_have_css("background-color", "rgb(16, 20, 23)")


def test_it_says_when_it_is_unready_empty_or_disconnected(browser, deployment):
    login = {"username": "", "password": TOKEN}
    with (
        served(deployment.settings, OPINERY_HTTP_TOKEN=TOKEN) as server,
        opened(browser, server, http_credentials=login) as page,
    ):
        state, notices = page.get_by_role("status"), page.get_by_role("alert")
        expect(notices).to_contain_text("Kafka has no")
        aside(deployment.create_topics)
        expect(notices).to_contain_text("No worker is running")
        for words in "No photos yet", "Nothing to plot yet", "No reviews yet":
            expect(page.get_by_text(words)).to_be_visible()
        assert server.child.stop() == 0
        expect(state).to_have_text("Disconnected")
        with served(deployment.settings, f"--port={server.port}", OPINERY_HTTP_TOKEN=TOKEN):
            expect(state).to_have_text("Live")
