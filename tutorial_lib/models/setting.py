"""The one setting that picks a real model. Without it, nothing leaves the machine."""

import os
import re
from typing import Any

from .providers.anthropic_messages import AnthropicTransport
from .providers.base import ProviderError, ProviderTransport
from .providers.openai_chat import OpenAIChatTransport
from .providers.openai_responses import OpenAIResponsesTransport

TRANSPORTS: dict[str, type[ProviderTransport]] = {
    "openai-chat": OpenAIChatTransport,
    "openai-responses": OpenAIResponsesTransport,
    "anthropic": AnthropicTransport,
}
SETTING = re.compile(r"(?P<api>[\w-]+):(?P<model>\S+?)(?:@(?P<url>https?://\S+))?")
MISTYPED_ADDRESS = re.compile(r"://|@[^/]*[:/]|@localhost")


def configured_model(**options: Any) -> ProviderTransport | None:
    """The model that `TOOLCOURSE_MODEL` names, as `API:MODEL` or `API:MODEL@URL`; else `None`.

    A vendor's key goes only to the vendor. A server at a URL gets `TOOLCOURSE_API_KEY`, if set.

    Args:
        options: Added to every request.
    """
    setting = os.environ.get("TOOLCOURSE_MODEL", "").strip()
    if not setting:
        return None
    found = SETTING.fullmatch(setting)
    # A mistyped address must not pass for part of a name, and send the request to the vendor.
    if not found or found["api"] not in TRANSPORTS or MISTYPED_ADDRESS.search(found["model"]):
        raise ProviderError(
            "TOOLCOURSE_MODEL must be API:MODEL or API:MODEL@http://HOST:PORT/PATH, "
            f"where API is one of {', '.join(TRANSPORTS)}."
        )
    api, model, url = found.groups()
    variable = "ANTHROPIC_API_KEY" if api == "anthropic" else "OPENAI_API_KEY"
    key = (
        (os.environ.get("TOOLCOURSE_API_KEY") or "no-key-set") if url else os.environ.get(variable)
    )
    if not key:
        raise ProviderError(f"TOOLCOURSE_MODEL names a hosted model. Set {variable} to your key.")
    if api == "anthropic":
        from anthropic import AsyncAnthropic

        return AnthropicTransport(
            AsyncAnthropic(api_key=key.strip(), base_url=url), model, **options
        )
    from openai import AsyncOpenAI

    return TRANSPORTS[api](AsyncOpenAI(api_key=key.strip(), base_url=url), model, **options)
