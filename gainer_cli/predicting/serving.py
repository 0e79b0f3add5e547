"""`serve` puts a saved model behind HTTP."""

import asyncio
import os
import re
import signal
import socket
from collections.abc import Sequence
from dataclasses import fields
from itertools import islice, pairwise
from pathlib import Path
from typing import Annotated, Any

import anyio
import numpy as np
import uvicorn
from fastapi import FastAPI, HTTPException
from fastapi import Request as HttpRequest
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json
from starlette.requests import ClientDisconnect

from gainer_cli import __version__
from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_REQUEST_BYTES, MAX_REQUEST_TEXTS, MAX_TEXT_CHARACTERS
from gainer_cli.progress import note
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.classifier import Classifier, columns_of
from gainer_cli.runtime.cores import usable_cores
from gainer_cli.runtime.errors import RequestError
from gainer_cli.saved.inspecting import describe, without_paths
from gainer_cli.saved.model import SavedModel

TOO_LARGE, UNPROCESSABLE, UNAVAILABLE = 413, 422, 503
# The server has ended two minutes after SIGTERM. The rest is for the slice in hand and the exit.
SECONDS_TO_FINISH = 110
# A batch is scored in slices of about a second, between which the server can drop it.
CHARACTERS_AT_ONCE = 20_000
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


def serve(folder: Path, host: str, port: int) -> None:
    app = application(SavedModel.open(folder))
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=SECONDS_TO_FINISH)
    server = uvicorn.Server(config)
    # uvicorn raises the signal again once it has finished, which would end with an error status.
    signal.signal(signal.SIGTERM, lambda *_: setattr(server, "should_exit", True))
    shown = f"[{host}]" if ":" in host else host
    note(f"Serving {folder} on http://{shown}:{listener.getsockname()[1]}. Stop it with Ctrl-C.")
    server.run([listener])


def application(saved: SavedModel) -> FastAPI:
    saved.require_texts_or_nodes()
    if saved.on_nodes:
        raise InputError(f"{saved.name} classifies the nodes of a graph. Use `gainer predict`.")
    classifier, description = Classifier(saved.predictor), without_paths(describe(saved))
    empty = {column.name: [""] for column in columns_of(saved.predictor.scorer)}
    classifier.predict_proba(["The first text loads the encoder."], empty or None)
    # The pages of documentation would load their scripts from another site.
    app = FastAPI(title="gainer", version=__version__, docs_url=None, redoc_url=None)
    workers = anyio.Semaphore(usable_cores())
    schema = {"content": {"application/json": {"schema": Body.model_json_schema()}}}

    # The texts and each column, with room for a few columns that the model does not read.
    most_values = (len(empty) + 10) * (MAX_REQUEST_TEXTS + 1)

    def read(content: bytes) -> tuple[Sequence[str], Request]:
        body = _parsed(content, most_values)
        asked = {each.name: getattr(body, each.name) for each in fields(Request)}
        request = Request(**{name: value for name, value in asked.items() if value is not None})
        saved.answering.column_names(request)
        return classifier.checked_rows(body.texts, body.features), request

    @app.post("/predict", openapi_extra={"requestBody": schema})
    async def predict(client: HttpRequest) -> JSONResponse:
        predictions = []
        try:
            rows, request = await anyio.to_thread.run_sync(read, await _content(client))
            for part in _slices(rows):
                async with workers:
                    if await client.is_disconnected():
                        raise HTTPException(UNPROCESSABLE, "The client has gone.")
                    answers = await anyio.to_thread.run_sync(saved.predictor.answer, part, request)
                predictions += classifier.as_dictionaries(answers)
        except RequestError as error:
            raise HTTPException(UNPROCESSABLE, str(error)) from None
        except asyncio.CancelledError:  # how uvicorn ends a request that outlasts the shutdown
            raise HTTPException(UNAVAILABLE, "The server is stopping. Send it again.") from None
        return JSONResponse({"predictions": predictions})

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/model")
    async def model() -> Any:
        return description

    return app


async def _content(request: HttpRequest) -> bytes:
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


def _slices(rows: Sequence[str]) -> list[Sequence[str]]:
    characters = np.cumsum([len(text) + 1 for text in rows])
    cuts = np.flatnonzero(np.diff(characters // CHARACTERS_AT_ONCE)) + 1
    return [rows[start:end] for start, end in pairwise([0, *cuts, len(rows)]) if end > start]


def _parsed(content: bytes, most_values: int) -> Body:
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
