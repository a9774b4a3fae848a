"""Passes the user's pip settings on to uv, which reads neither pip.conf nor PIP_ variables."""

import ast
import os
from collections.abc import Mapping

SECTIONS = ["global", "install", ":env:"]
"""The sections that apply to an install. A later one overrides an earlier one."""

OTHER_NAMES = {"default-timeout": "timeout", "pypi-url": "index-url"}
VARIABLES = {
    "index-url": ["UV_INDEX_URL"],
    "extra-index-url": ["UV_EXTRA_INDEX_URL"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "constraint": ["UV_CONSTRAINT"],
    "proxy": ["HTTP_PROXY", "HTTPS_PROXY"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
}


def read_settings(listing: str) -> dict[str, str]:
    """The settings in the output of `pip config list`, whose lines are `section.name='value'`."""
    settings = {}
    for section in SECTIONS:
        for line in listing.splitlines():
            if line.startswith(f"{section}."):
                name, _, value = line.removeprefix(f"{section}.").partition("=")
                settings[OTHER_NAMES.get(name, name)] = ast.literal_eval(value)
    return settings


def uv_environment(settings: Mapping[str, str]) -> dict[str, str]:
    """This process's environment, with what makes uv fetch from where pip would."""
    # Like pip, trust the system's certificates, and take the best version on any index.
    variables = {"UV_SYSTEM_CERTS": "true", "UV_INDEX_STRATEGY": "unsafe-best-match"}
    # uv's default is 50. So many look-ups at once can lose one, and DNS retries only after 5 s.
    variables["UV_CONCURRENT_DOWNLOADS"] = "16"
    if bundle := os.environ.get("REQUESTS_CA_BUNDLE"):
        variables["SSL_CERT_FILE"] = bundle
    for name, value in settings.items():
        for variable in VARIABLES.get(name, []):
            variables[variable] = value.strip().replace("\n", " ")
    if timeout := settings.get("timeout"):
        variables["UV_HTTP_TIMEOUT"] = str(round(float(timeout)))
    own_uv_settings = {name: value for name, value in os.environ.items() if name.startswith("UV_")}
    return os.environ | variables | own_uv_settings


def uv_options(settings: Mapping[str, str]) -> list[str]:
    """The settings that uv takes on its command line."""
    options = [f"--find-links={place}" for place in settings.get("find-links", "").split()]
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        options.append("--no-index")
    return options
