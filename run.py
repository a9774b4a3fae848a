"""Sets up .venv if need be, then runs a command in it.

python3 run.py serve    or any other toolcourse command
python3 run.py test     the tests; further arguments go to pytest
python3 run.py setup    only install, with the development tools
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("run.py needs Python 3.11 or later. The course itself runs on 3.14.")

    # An older Python would fail on these before it could give the message above.
    from course_setup.commands import run
    from course_setup.installers import SetupError

    try:
        sys.exit(run(Path(__file__).resolve().parent, *sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, SetupError) as error:
        sys.exit(f"Set-up failed: {error}")
