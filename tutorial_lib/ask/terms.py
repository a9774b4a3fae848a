"""Bring a learner's words and the course's together: spellings, short forms and other names."""

import re

from ..models.stand_ins.bm25 import CAMEL_CASE_BOUNDARY, WORD, stem, words

OTHER_NAMES = {
    "allow-list": "allowlist whitelist",
    "Anthropic": "claude",
    "argument": "arg args",
    "assistant": "bot chatbot",
    "attacker": "hacker malicious",
    "browser": "front-end frontend ui",
    "cancel": "abort aborted aborts",
    "chance": "noise significance significant",
    "choose": "pick picking picks select selection selects",
    "configuration": "config",
    "conversation": "history",
    "coordinator": "orchestrator supervisor",
    "cost": "expensive",
    "database": "db",
    "deny": "block",
    "deny-list": "blacklist blocklist denylist",
    "environment": "env",
    "evaluation": "eval evals",
    "export": "backup",
    "for ever": "endless forever infinite",
    "guard": "guardrail guardrails hook",
    "hangs": "freezes froze frozen stuck",
    "held-out": "holdout",
    "integer": "int",
    "large": "big enormous frontier giant huge",
    "larger": "bigger",
    "limit": "cap restrict",
    "line break": "newline newlines",
    "maximum": "max",
    "measure": "benchmark",
    "minimum": "min",
    "model": "llm llms",
    "OpenAI": "chatgpt gpt",
    "paging": "paginate paginated pagination",
    "parameter": "param params",
    "pay": "billed charged",
    "recording": "cassette cassettes vcr",
    "repository": "repo",
    "run": "execute executed executes",
    "several": "multiple",
    "shortlist": "prefilter retrieval",
    "stand-in": "fake",
    "store": "persist persistence",
    "stub": "mock mocked mocks",
    "subagent": "handoff handoffs sub-agent sub-agents",
    "symbolic link": "symlink symlinks",
    "tool": "function functions",
    "trim": "truncate truncation",
    "waiting": "pending",
}
"""What the course calls a thing, and what other people call it."""

COURSE_NAMES = {other: name for name, others in OTHER_NAMES.items() for other in others.split()}
FILLER = frozenset(
    """actually cant couldn didn didnt doesn doesnt dont im isn isnt ive ok rather really shouldn
    stuff theres thing things versus vs whats won wont wouldn""".split()  # noqa: SIM905
)
"""People type these in a question, and they say nothing of its subject."""
WORD_OR_COMPOUND = re.compile(r"[\w-]+")
AMERICAN_ENDING = re.compile(r"(?<=...)([iy])z(e|es|ed|er|ing|ation)$")


def terms(text: str) -> list[str]:
    """The stems that a search compares. "OpenAI" gives "open", "ai" and also "openai"."""
    joined = [word.lower() for word in WORD.findall(text) if CAMEL_CASE_BOUNDARY.search(word)]
    found = [word for word in words(text) + joined if word not in FILLER]
    return [stem(AMERICAN_ENDING.sub(r"\1s\2", word)) for word in found]


def in_course_words(question: str) -> str:
    """The question, with the course's name in place of each other name for a thing."""
    return WORD_OR_COMPOUND.sub(lambda word: COURSE_NAMES.get(word[0].lower(), word[0]), question)
