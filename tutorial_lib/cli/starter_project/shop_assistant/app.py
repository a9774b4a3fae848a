"""The web app: its routes, and the limits on what it accepts."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, StrictBool, StringConstraints, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from tutorial_lib import CompletionTransport, ContextBusyError

from .conversation import Conversation
from .customers import customer_of, sign_in
from .runs import Events, Runs

PAGE = Path(__file__).with_name("page")
# Another site can point its own name at 127.0.0.1. Its requests still carry that name.
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
MAX_BODY_BYTES = 16_000
# The page loads only its own files, and no site can frame it to steal a click on Approve.
PAGE_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"


class NewMessage(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]


class Decision(BaseModel):
    call_id: str
    approved: StrictBool


class Chats:
    """What a customer can do with a chat."""

    def __init__(self, model: CompletionTransport, database: Path) -> None:
        self.model = model
        self.database = database
        self.runs = Runs()

    async def show(self, request: Request) -> Response:
        conversation = self._open(request)
        shown = conversation.for_page(busy=self.runs.is_busy(conversation))
        return JSONResponse(shown, headers={"Cache-Control": "no-store"})

    async def send(self, request: Request) -> Response:
        conversation = self._open(request)
        message = await read_body(request, NewMessage)
        events = conversation.agent.run_stream(message.text, conversation.context, deltas=True)
        return self._stream(conversation, events)

    async def decide(self, request: Request) -> Response:
        conversation = self._open(request)
        decision = await read_body(request, Decision)
        if not conversation.is_waiting_for(decision.call_id):
            raise HTTPException(409, "That call is not waiting for a decision.")
        decisions = {decision.call_id: decision.approved}
        events = conversation.agent.resume_stream(conversation.context, decisions, deltas=True)
        return self._stream(conversation, events)

    async def resume(self, request: Request) -> Response:
        """Go on after a failure. Sending the message again could do the same thing twice."""
        conversation = self._open(request)
        if not conversation.can_resume():
            raise HTTPException(409, "There is nothing to try again.")
        events = conversation.agent.resume_stream(conversation.context, deltas=True)
        return self._stream(conversation, events)

    def _open(self, request: Request) -> Conversation:
        chat_id = str(request.path_params["chat_id"])
        return Conversation(self.model, self.database, customer_of(request), chat_id)

    def _stream(self, conversation: Conversation, events: Events) -> Response:
        try:
            lines = self.runs.start(conversation, events)
        except ContextBusyError:
            raise HTTPException(409, "The assistant is still answering. Wait for it.") from None
        return StreamingResponse(lines, media_type="application/x-ndjson")


async def read_body[Body: BaseModel](request: Request, shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(await request.body())
    except ValidationError as error:
        problem = error.errors()[0]
        field = problem["loc"][0] if problem["loc"] else "body"
        raise HTTPException(422, f"{field}: {problem['msg']}") from None


def page_file(name: str, media_type: str) -> FileResponse:
    headers = {"Content-Security-Policy": PAGE_POLICY, "Cache-Control": "no-cache"}
    return FileResponse(PAGE / name, media_type=media_type, headers=headers)


def create_app(model: CompletionTransport, database: Path) -> Starlette:
    chats = Chats(model, database)
    return Starlette(
        routes=[
            Route("/", lambda _: page_file("index.html", "text/html")),
            Route("/chat.css", lambda _: page_file("chat.css", "text/css")),
            Route("/chat.js", lambda _: page_file("chat.js", "text/javascript")),
            Route("/api/sign-in", sign_in, methods=["POST"]),
            Route("/api/chats/{chat_id:uuid}", chats.show),
            Route("/api/chats/{chat_id:uuid}/messages", chats.send, methods=["POST"]),
            Route("/api/chats/{chat_id:uuid}/decisions", chats.decide, methods=["POST"]),
            Route("/api/chats/{chat_id:uuid}/resume", chats.resume, methods=["POST"]),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=ALLOWED_HOSTS)],
        max_body_size=MAX_BODY_BYTES,
    )
