"""A small project's files."""

DOCUMENTS: dict[str, dict[str, str]] = {
    "README.md": {
        "summary": "Lantern is a link shortener. Start it with make run.",
        "visibility": "public",
    },
    "docs/architecture.md": {
        "summary": "One web service in front of a queue and a database.",
        "visibility": "public",
    },
    ".env": {"summary": "DATABASE_PASSWORD=example-only", "visibility": "private"},
}
