"""Each page's main path in Firefox and in WebKit, as Debian packs them. Each skips if absent.

apt-get install firefox-esr webkit2gtk-driver xvfb, and put geckodriver on the PATH. Playwright
drives only browsers of its own making, so these go through WebDriver.
"""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from selenium import webdriver

PATIENCE = 90  # seconds, for a busy machine
PASSAGE = "The mill has nine wheels. The <ferry> was built by Oda Venn in 1874."
IDLE = '[data-test-script-state="notRunning"]'
TEXTS = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent).join('|')"
STILL = """document.head.appendChild(document.createElement("style")).textContent =
    "* { animation: none !important; scroll-behavior: auto !important }";"""


def needs(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"There is no {missing[0]}.")
    return shutil.which(programs[0])


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = needs("firefox-esr")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)  # it has only 127.0.0.1 to visit
    return webdriver.Firefox(options, webdriver.FirefoxService(needs("geckodriver")))


@contextmanager
def webkit():
    if not os.environ.get("WEBKIT"):
        pytest.skip("WebKit is slow without a GPU. Set WEBKIT=1 to try it.")
    program = needs("WebKitWebDriver", "Xvfb")
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as display:
        try:
            shown = {
                "DISPLAY": f":{display.stdout.readline().strip()}",
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            }
            service = webdriver.WebKitGTKService(program, env=os.environ | shown)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            display.terminate()


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_the_main_path_of_each_page(engine, server):
    with engine() as browser:
        browser.set_window_size(1440, 900)
        browser.implicitly_wait(PATIENCE)  # each kind of widget is fetched when first drawn

        def find(selector):
            found = browser.find_element("css selector", selector)
            browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
            return found

        def fill(selector, text):
            browser.execute_script("arguments[0].focus(); arguments[0].select()", find(selector))
            webdriver.ActionChains(browser).send_keys(text).perform()

        def see(selector, text):
            deadline = time.monotonic() + PATIENCE
            while text not in (found := browser.execute_script(TEXTS, f"{IDLE} {selector}")):
                assert time.monotonic() < deadline, f"{selector} has {found[:200]!r}, not {text!r}"
                time.sleep(0.5)

        def done():
            assert not browser.execute_script(TEXTS, '[data-testid="stException"]')
            main = "document.querySelector('[data-testid=stMain]')"
            assert browser.execute_script(f"return {main}.scrollWidth - {main}.clientWidth") == 0

        def turn_to(name):
            find(f'a[data-testid="stTopNavLink"][href$="/{name}"]').click()

        browser.get(f"{server}/?reader=caesar-plus")
        browser.execute_script(STILL)
        see(".answer-text", "35")
        see(".xtick", "sofa")
        fill('textarea[aria-label="Passage"]', PASSAGE)
        find('input[aria-label="Question"]').click()
        see(".message", "The question is empty")
        fill('input[aria-label="Question"]', "Who built the ferry?")
        find('[data-testid="stBaseButton-primary"]').click()
        see(".question", "ferry")
        see(".answer-text", "Oda Venn")
        see(".passage", PASSAGE)
        see(".xtick", "wheels")
        find('.question [data-column="1"]').click()
        see(".hint", "“built” looks most at")
        done()

        turn_to("walkthrough")
        see("h1", "Tokens")
        find('.diagram [data-click="4"]').click()
        see("h1", "Affinity")
        see(".caption", "Affinity")
        find('.passage [data-click="4"]').click()
        see(".sum", "The passage’s “wheels”")
        assert browser.execute_script(
            "return document.querySelector('.equations math').getClientRects().length"
        )
        done()

        turn_to("summariser")
        see(".legend", "first N tokens")
        find('[data-testid="stButtonGroup"] button:last-child').click()
        see(".note", "no sentence is scored")
        done()

        turn_to("compare")
        see(".answer-group", "Oda Venn")
        see(".annotation", "caesar-plus")
        done()

        turn_to("errors")
        see(".cases", "?")
        question = browser.execute_script(
            "return document.querySelectorAll('.asks')[2].textContent"
        )
        find(".cases a:nth-child(3)").click()
        see("h2", question.partition("?")[0].split()[-1])
        see(".answer-card", "Gold answer")
        done()
