"""`python -m tutorial_lib.site` is the `toolcourse` command."""

from .cli import main

main()
