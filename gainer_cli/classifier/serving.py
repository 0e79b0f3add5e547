"""`serve`: a saved model behind HTTP."""

import os
import signal
import socket
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import anyio
import uvicorn
from fastapi import FastAPI, HTTPException
from fastapi import Request as HttpRequest
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.requests import ClientDisconnect

from gainer_cli import __version__
from gainer_cli.classifier.inspecting import describe
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_REQUEST_BYTES, MAX_REQUEST_TEXTS, MAX_TEXT_CHARACTERS
from gainer_cli.progress import note
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.classifier import Classifier, columns_of
from gainer_cli.runtime.cores import usable_cores
from gainer_cli.runtime.errors import RequestError

TOO_LARGE, UNPROCESSABLE = 413, 422
SECONDS_TO_FINISH = 120


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    texts: Annotated[list[str], Field(fail_fast=True)]
    features: dict[str, list[str | float | bool | None]] | None = None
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
    classifier, description = Classifier(saved.predictor), describe(saved)
    empty = {column.name: [""] for column in columns_of(saved.predictor.scorer)}
    classifier.answer(["The first text loads the encoder."], empty or None)
    # The pages of documentation would load their scripts from another site.
    app = FastAPI(title="gainer", version=__version__, docs_url=None, redoc_url=None)
    workers = anyio.CapacityLimiter(usable_cores())
    schema = {"content": {"application/json": {"schema": Body.model_json_schema()}}}

    def answer(content: bytes) -> JSONResponse:
        body = _parsed(content)
        asked = {each.name: getattr(body, each.name) for each in fields(Request)}
        try:
            rows = classifier.answer(
                body.texts, body.features, **{k: v for k, v in asked.items() if v is not None}
            )
        except RequestError as error:
            raise HTTPException(UNPROCESSABLE, str(error)) from None
        return JSONResponse({"predictions": rows})

    @app.post("/predict", openapi_extra={"requestBody": schema})
    async def predict(request: HttpRequest) -> JSONResponse:
        return await anyio.to_thread.run_sync(answer, await _content(request), limiter=workers)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/model")
    async def model() -> dict[str, Any]:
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


def _parsed(content: bytes) -> Body:
    try:
        body = Body.model_validate_json(content)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[:80] or "the body"
        message = f'{place}: {first["msg"]}. Send JSON such as {{"texts": ["a text"]}}.'
        raise HTTPException(UNPROCESSABLE, message) from None
    if len(body.texts) > MAX_REQUEST_TEXTS:
        limit = f"A request holds at most {MAX_REQUEST_TEXTS:,} texts. Send fewer at once."
        raise HTTPException(TOO_LARGE, limit)
    if max(map(len, body.texts), default=0) > MAX_TEXT_CHARACTERS:
        limit = f"A text has at most {MAX_TEXT_CHARACTERS:,} characters. Shorten it or split it."
        raise HTTPException(TOO_LARGE, limit)
    return body
