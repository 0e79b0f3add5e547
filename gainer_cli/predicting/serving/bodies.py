"""Reads a request's body, and refuses one that is too large or malformed."""

import re
from itertools import islice
from typing import Annotated

from fastapi import HTTPException
from fastapi import Request as HttpRequest
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from gainer_cli.limits import MAX_REQUEST_BYTES, MAX_REQUEST_TEXTS, MAX_TEXT_CHARACTERS

TOO_LARGE, UNPROCESSABLE = 413, 422
# A JSON string, or else a mark that comes before another value.
TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[,\[{]', re.DOTALL)
EXAMPLE = 'Send JSON such as {"texts": ["a text"]}.'


Cells = Annotated[list[str | float | bool | None], Field(fail_fast=True)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    texts: Annotated[list[str], Field(fail_fast=True)]
    features: dict[str, Cells] | None = None
    top_k: int | None = None
    threshold: float | None = None
    reject: float | None = None
    precision: float | None = None


async def content_of(request: HttpRequest) -> bytes:
    refusal = HTTPException(
        TOO_LARGE, f"A request holds at most {MAX_REQUEST_BYTES:,} bytes. Send fewer texts at once."
    )
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        raise refusal
    content = bytearray()
    try:
        async for part in request.stream():
            content += part
            if len(content) > MAX_REQUEST_BYTES:
                raise refusal
    except ClientDisconnect:
        raise HTTPException(UNPROCESSABLE, "The request was cut short.") from None
    return bytes(content)


def parsed(content: bytes, most_values: int) -> Body:
    """Parse the body. Each value costs memory, so one with too many values is refused first."""
    beyond = None
    if sum(map(content.count, b",[{")) > most_values:
        beyond = next(islice(TOKEN.finditer(content), 2 * most_values, None), None)
    try:
        if beyond:
            body = Body.model_validate(from_json(content[: beyond.start()], allow_partial=True))
        else:
            body = Body.model_validate_json(content)
    except ValidationError as error:
        first = error.errors(include_input=False, include_url=False)[0]
        place = ".".join(map(str, first["loc"]))[:80] or "the body"
        raise HTTPException(UNPROCESSABLE, f"{place}: {first['msg']}. {EXAMPLE}") from None
    except ValueError as error:
        raise HTTPException(UNPROCESSABLE, f"Invalid JSON: {error}. {EXAMPLE}") from None
    if beyond or len(body.texts) > MAX_REQUEST_TEXTS:
        limit = f"A request holds at most {MAX_REQUEST_TEXTS:,} texts. Send fewer at once."
        raise HTTPException(TOO_LARGE, limit)
    if max(map(len, body.texts), default=0) > MAX_TEXT_CHARACTERS:
        limit = f"A text has at most {MAX_TEXT_CHARACTERS:,} characters. Shorten it or split it."
        raise HTTPException(TOO_LARGE, limit)
    return body
