"""Headless Chromium and Firefox, through Selenium. Run as a program, it prints how long a page takes to open."""

import contextlib
import json
import os
import pathlib
import shutil
import sys

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.firefox.service import Service as FirefoxService

QUIET = ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--window-size=1280,800")
GECKODRIVER = pathlib.Path(__file__).parents[2] / "build" / "conda" / "geckodriver" / "bin" / "geckodriver"
AFTER_FIRST_PAINT = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"


@contextlib.contextmanager
def opened(path, scripts=True, scheme="light"):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for argument in *QUIET, *["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as page:
        page.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        page.execute_cdp_cmd("Emulation.setEmulatedMedia",
                             {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        page.get(pathlib.Path(path).resolve().as_uri())
        yield page


@contextlib.contextmanager
def opened_in_firefox(path, scripts=True, scheme="light"):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("--headless"), options.add_argument("--width=1280"), options.add_argument("--height=800")
    options.set_preference("javascript.enabled", scripts)
    options.set_preference("layout.css.prefers-color-scheme.content-override", int(scheme == "light"))
    with webdriver.Firefox(service=FirefoxService(str(GECKODRIVER), log_path=os.devnull), options=options) as page:
        page.get(pathlib.Path(path).resolve().as_uri())
        yield page


def requests(page):
    messages = (json.loads(entry["message"])["message"] for entry in page.get_log("performance"))
    urls = (each["params"]["request"]["url"] for each in messages if each["method"] == "Network.requestWillBeSent")
    return [url for url in urls if not url.startswith("data:")]


if __name__ == "__main__":
    with opened(sys.argv[1]) as large:
        seconds = large.execute_async_script(AFTER_FIRST_PAINT) / 1000
        rows = large.execute_script("return document.querySelectorAll('#events .table:nth-of-type(2) tbody tr').length")
    print(f"A page of {rows} events opens in {seconds:.2f} s; target 2  {'met' if seconds < 2 else 'MISSED'}")
    sys.exit(seconds >= 2)
