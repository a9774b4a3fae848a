"""Things that answer a request: a stub, stand-ins, recordings and real models.

No SDK is loaded until `configured_model` needs one.
"""

from .providers.anthropic_messages import AnthropicTransport
from .providers.base import ProviderError
from .providers.openai_chat import OpenAIChatTransport
from .providers.openai_responses import OpenAIResponsesTransport
from .recording import RecordingError, RecordingTransport, ReplayTransport
from .setting import configured_model

__all__ = [
    "AnthropicTransport",
    "OpenAIChatTransport",
    "OpenAIResponsesTransport",
    "ProviderError",
    "RecordingError",
    "RecordingTransport",
    "ReplayTransport",
    "configured_model",
]
