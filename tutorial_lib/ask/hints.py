"""Take code out of the tutor's answer. A prompt can only ask a model not to solve an exercise."""

import ast
import keyword
import re
import warnings
from collections.abc import Iterator

LEFT_OUT = "[code left out]"
LONGEST_STATEMENT = 20
"""In lines."""

MARKED_CODE = re.compile(
    r"(?P<fence>```+|~~~+)(\w*\n)?(?P<block>.*?)((?P=fence)|\Z)"
    r"|(?P<ticks>`+)(?P<inline>[^`]+)(?P=ticks)",
    re.DOTALL,
)
INDENT_OR_BULLET = re.compile(r"^[ \t>]*([-*] |\d+\. )?")
SEVERAL_LEFT_OUT = re.compile(rf"{re.escape(LEFT_OUT)}(\s+{re.escape(LEFT_OUT)})+")
NAME = re.compile(r"[\w.]+(\(\))?:?")


def without_new_code(answer: str, quotable: str) -> str:
    """The answer, with a mark in place of any code that is not a name or a quote of `quotable`."""
    quotable = _on_one_line(quotable)

    def may_show(code: str) -> bool:
        code = _on_one_line(code)
        is_keywords = all(map(keyword.iskeyword, code.split()))
        return bool(NAME.fullmatch(code)) or is_keywords or code in quotable

    def check_marked_code(found: re.Match[str]) -> str:
        return found[0] if may_show(found["block"] or found["inline"] or "") else LEFT_OUT

    answer = MARKED_CODE.sub(check_marked_code, answer)
    # A model may also write code with no marks around it.
    kept = [text if may_show(code) else LEFT_OUT for text, code in _lines_and_statements(answer)]
    return SEVERAL_LEFT_OUT.sub(LEFT_OUT, "\n".join(kept))


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _lines_and_statements(text: str) -> Iterator[tuple[str, str]]:
    """Each line with the Python in it, or with "". A statement's lines stay together."""
    lines = text.split("\n")
    while lines:
        count, code = _statement_at_start(lines[:LONGEST_STATEMENT])
        yield "\n".join(lines[:count]), code
        lines = lines[count:]


def _statement_at_start(lines: list[str]) -> tuple[int, str]:
    """How many lines the first statement takes, and its code. Prose gives one line and no code."""
    for count in range(1, len(lines) + 1):
        code = INDENT_OR_BULLET.sub("", "\n".join(lines[:count])).rstrip()
        if tree := _parsed(f"{code} pass" if code.endswith(":") else code):
            return (1, "") if _could_be_prose(tree) else (count, code)
    return 1, ""


def _parsed(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def _could_be_prose(tree: ast.Module) -> bool:
    """Prose can parse too: "Yes" is an expression, and "Hint: timeouts" is an annotation."""
    has_a_call = any(isinstance(node, ast.Call) for node in ast.walk(tree))
    return not has_a_call and all(isinstance(each, ast.Expr | ast.AnnAssign) for each in tree.body)
