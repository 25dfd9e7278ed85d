import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def driver():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(driver):
    return driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A breach of the content security policy is a console error too. A refused form is not a fault."""
    complaints = []
    with browser.new_context(reduced_motion="reduce", viewport={"width": 1200, "height": 500}) as context:
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        yield page
    assert [each for each in complaints if "status of 4" not in str(each)] == []
