"""Times writing the dashboard, and opening it in headless Chromium.

python -m benchmarks.dashboard [--lines 100000] [--runs 5]
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import ledgers
from benchmarks.timing import run

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
]
VIEWS = {
    "orient": ".item",
    "rules": ".node",
    "rule/0010": "#panel .node",
    "orient?q=replica": "a.row",
}
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def opening(browser, address: str, selector: str) -> float:
    """Milliseconds from a new, empty tab until the view has been painted."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    began = time.perf_counter()
    page.goto(address)
    page.wait_for_selector(selector, state="attached")
    page.evaluate(PAINTED)
    took = (time.perf_counter() - began) * 1000
    page.close()
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        root, file = Path(scratch, "ledger"), Path(scratch, "page.html")
        ledgers.build(
            root, ledgers.Size(rules=1000, lessons=200, lines=options.lines, log_files=200)
        )
        command = [
            sys.executable,
            "-m",
            "akinator",
            "--now",
            ledgers.NOW.isoformat(),
            "dashboard",
            f"--output={file}",
        ]
        print(f"write, with no index  {run(command, root):8.0f} ms")
        warm = statistics.median(run(command, root) for _ in range(options.runs))
        print(f"write                 {warm:8.0f} ms")
        print(f"size                  {file.stat().st_size / 1e6:8.1f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for view, selector in VIEWS.items():
            took = statistics.median(
                opening(browser, f"{file.as_uri()}#{view}", selector) for _ in range(options.runs)
            )
            print(f"open #{view:16}{took:8.0f} ms")


if __name__ == "__main__":
    main()
