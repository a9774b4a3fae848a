"""What a learner is told when an answer fails."""

import asyncio
import re

import pytest

from tutorial_lib import GuardError, ToolError
from tutorial_lib.course import allows, expect_decisions, expect_prose, expect_result
from tutorial_lib.course.feedback import NO_RETURN, Watcher


async def feedback(grader, answer):
    return await Watcher([answer]).feedback(grader)


def check_double(double):
    expect_result(double, 3, wanted=6)


def check_message(make_message):
    def role_of(message):
        return message["role"]

    assert role_of(make_message("hi")) == "tool"


async def fetch():
    return 1


async def check_total(total):
    got = await total(fetch)
    assert got == [1], "Wrong total."


async def check_denies(guard):
    await expect_decisions(guard, [("read", {"path": "a"}, True), ("read", {"path": "b"}, False)])


async def test_a_wrong_result_is_shown_with_the_call_and_the_wanted_result():
    def double(n):
        return n * n

    assert await feedback(check_double, double) == "`double(3)` returned `9`. It should return `6`."


async def test_a_forgotten_return_is_named_even_when_the_grader_trips_over_the_none():
    def make_message(text):
        pass

    assert await feedback(check_message, make_message) == (
        f"`make_message('hi')` returned `None`, which cannot be used here. {NO_RETURN}"
    )


async def test_a_none_that_was_returned_on_purpose_is_not_blamed_on_a_forgotten_return():
    def double(n):
        if n > 5:
            return 2 * n
        else:
            return None

    assert NO_RETURN not in await feedback(check_double, double)


async def test_a_crash_quotes_the_learners_line_and_not_a_librarys():
    def double(n):
        return re.compile("(" * n)

    said = await feedback(check_double, double)
    assert said.startswith("`double(3)` raised")
    assert 'at `return re.compile("(" * n)`' in said


async def test_the_learners_own_assertion_or_exit_is_a_crash():
    def asserts(n):
        raise AssertionError("mine")

    def exits(n):
        raise SystemExit

    assert "raised `AssertionError`" in await feedback(check_double, asserts)
    assert "raised `SystemExit`" in await feedback(check_double, exits)


async def returns_a_coroutine(job):
    return [job()]


async def drops_a_coroutine(job):
    job()
    return []


async def returns_a_future(job):
    return asyncio.gather(job())


@pytest.mark.parametrize("answer", [returns_a_coroutine, drops_a_coroutine, returns_a_future])
async def test_a_forgotten_await_is_named(answer):
    assert "takes `await`" in await feedback(check_total, answer)


async def test_an_async_answer_to_a_plain_exercise_is_named():
    async def double(n):
        return 2 * n

    assert "has to be a plain `def`" in await feedback(check_double, double)


async def test_a_plain_function_that_returns_an_awaitable_can_be_right():
    assert await feedback(check_total, lambda job: asyncio.gather(job())) is None


@pytest.mark.parametrize("error", [GuardError(), ToolError("No.", "permission"), ToolError("No.")])
async def test_any_tool_error_is_a_denial(error):
    def guard(tool, arguments):
        raise error

    assert not await allows(guard, "read")


async def test_a_guard_that_crashes_is_not_taken_to_deny():
    def guard(tool, arguments):
        return {"a": True}[arguments["path"]]

    said = await feedback(check_denies, guard)
    assert said.startswith("On `read(path='b')`, your guard raised `KeyError`")


@pytest.mark.parametrize(
    ("guard", "reason"),
    [
        (lambda tool, arguments: re.match("a", arguments["path"]), "a value of type Match"),
        (lambda tool, arguments: None, "returned None"),
        (lambda tool, arguments: arguments.clear() or True, "changed the arguments"),
    ],
)
async def test_a_guard_that_breaks_the_rule_for_guards_is_told_how(guard, reason):
    assert reason in await feedback(check_denies, guard)


@pytest.mark.parametrize(
    "description",
    [
        "Lists who changed a document, and when.",
        "Get document revision history (who changed it and when).",
        "Returns change history for given path",
        "Order or buy spare parts, such as cables or tubes.",
        "Show edit history.",
        "Lists who changed README.md and when.",
        "Shows who last edited which lines.",
        "Lists past changes, newest first. Otherwise use read_document.",
        "Returns revision history including authors, dates and commit messages.",
        "Immobilises parked bikes until staff release them.",
    ],
)
def test_a_terse_description_counts_as_prose(description):
    expect_prose(description)


@pytest.mark.parametrize(
    "description",
    [
        "",
        "changed edited history",
        "Who, last, changed or edited.",
        "history of edit log diff git",
        "Changed edited history.",
        "List, history, changes, edits.",
        "List history changes edits log diff git blame.",
        "order buy cables tubes",
    ],
)
def test_keywords_do_not_count_as_prose(description):
    with pytest.raises(AssertionError, match="not keywords"):
        expect_prose(description)
