"""How each test of a report ended, once its retries are taken together."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from junitparser import Error, Failure
from junitparser.junitparser import Result
from junitparser.xunit2 import InterimResult, TestCase

from akinator.importers.junit.document import SUITE_TAGS, content_digest, read_tree
from akinator.importers.junit.messages import gist

Ending = Literal["passed", "failed", "flaky", "skipped"]

# GoogleTest and CTest say so in an attribute, and write no `skipped` element.
_NOT_RUN = ("notrun", "disabled", "skipped")
# These runners write one case for each test, retried or not, and two tests may share a name.
_NEVER_REPEAT_A_TEST = ("jest tests", "vitest tests", "Mocha Tests")


class EndedTest(NamedTuple):
    """A test, how it ended, and what it said if it ever failed."""

    name: str
    ending: Ending
    message: str = ""


class JunitReport(NamedTuple):
    """A report's tests. `digest` is the same for every copy of it."""

    digest: str
    tests: list[EndedTest]


class _TestIdentity(NamedTuple):
    """What all attempts of one test share."""

    suite: str | None
    host: str | None  # Playwright names the browser here
    name: str
    file: str | None
    line: str | None


def read_report(file: str | Path) -> JunitReport:
    """Return the tests of a report, or raise Refusal."""
    root = read_tree(file)
    suites = [element for element in root.iter() if element.tag in SUITE_TAGS]
    tests = [*_cases(root, suites), *_failures_outside_cases(suites)]
    if not any(test.ending in ("failed", "flaky") for test in tests):
        tests += _failure_only_counted(suites)
    return JunitReport(content_digest(root), tests)


def _cases(root: Element, suites: list[Element]) -> list[EndedTest]:
    """Return one result for each test, however often it was tried."""
    attempts: defaultdict[_TestIdentity, list[EndedTest]] = defaultdict(list)
    for suite in suites:
        for case in suite.iterfind("testcase"):
            attempt = _attempt(case)
            place = (case.get("file"), case.get("line"))
            identity = _TestIdentity(suite.get("name"), suite.get("hostname"), attempt.name, *place)
            attempts[identity].append(attempt)
    if root.get("name") in _NEVER_REPEAT_A_TEST:
        return [attempt for namesakes in attempts.values() for attempt in namesakes]
    return [
        _after_retries(tried, is_pytest=identity.suite == "pytest")
        for identity, tried in attempts.items()
    ]


def _attempt(element: Element) -> EndedTest:
    """Return how one `testcase` ended."""
    case = TestCase.fromelem(element)  # type: ignore[no-untyped-call]
    name = _full_name(case.classname or "", case.name or "")
    failures = [result for result in case.result if isinstance(result, Failure | Error)]
    if failures:
        return EndedTest(name, "failed", _message(failures[0], case.name or ""))
    if case.is_skipped or element.get("status") in _NOT_RUN:
        return EndedTest(name, "skipped")
    # Surefire and its imitators keep the earlier attempts inside the case.
    if case.interim_result:
        return EndedTest(name, "flaky", _message(case.interim_result[0], case.name or ""))
    return EndedTest(name, "passed")


def _full_name(class_name: str, name: str) -> str:
    if name.startswith(class_name):
        return name.strip() or "(unnamed test)"
    return f"{class_name.strip()}.{name.strip()}"


def _message(result: Result, test: str) -> str:
    text = result.text or ""
    if isinstance(result, InterimResult):
        text = result.stack_trace or text
    return gist(result.message or "", text, test) or result.type or ""


def _after_retries(attempts: list[EndedTest], *, is_pytest: bool) -> EndedTest:
    """Return the result of a test that a report may list several times."""
    run = [attempt for attempt in attempts if attempt.ending != "skipped"]
    if len(run) <= 1:
        return (run or attempts)[0]
    last = run[-1]
    first_bad = next((attempt for attempt in run if attempt.ending != "passed"), None)
    if first_bad is None:
        # pytest-rerunfailures lists each failed attempt as an empty case.
        return last._replace(ending="flaky") if is_pytest else last
    if last.ending == "failed":
        return first_bad._replace(ending="failed")
    return first_bad._replace(ending="flaky")


def _failures_outside_cases(suites: list[Element]) -> Iterator[EndedTest]:
    """Yield the errors of whole suites, such as one that could not be set up."""
    for suite in suites:
        for child in suite:
            if child.tag in ("error", "failure"):
                message = gist(child.get("message", ""), child.text or "", test="")
                yield EndedTest(_suite_name(suite), "failed", message)


def _failure_only_counted(suites: list[Element]) -> list[EndedTest]:
    """Return a failure for a suite that counts some and lists none, so that it cannot confirm."""
    for suite in reversed(suites):
        counts = (suite.get("failures", ""), suite.get("errors", ""))
        if any(count.isdecimal() and count.strip("0") for count in counts):
            message = "The suite counts failures or errors, and lists none."
            return [EndedTest(_suite_name(suite), "failed", message)]
    return []


def _suite_name(suite: Element) -> str:
    return suite.get("name") or "(unnamed suite)"
