"""The providers' message formats.

Each dialect parses its provider's JSON into the same `Message` type, and writes a history that is
given in OpenAI's chat format.
"""

from ctxspec.dialects.dialect import Dialect
from ctxspec.dialects.formats.anthropic import Anthropic
from ctxspec.dialects.formats.bedrock import Bedrock
from ctxspec.dialects.formats.chat import Chat
from ctxspec.dialects.formats.gemini import Gemini
from ctxspec.dialects.formats.responses import Responses

CHAT = Chat()
RESPONSES = Responses()
ANTHROPIC = Anthropic()
GEMINI = Gemini()
BEDROCK = Bedrock()

DIALECTS: dict[str, Dialect] = {
    dialect.name: dialect for dialect in (CHAT, RESPONSES, ANTHROPIC, GEMINI, BEDROCK)
}
