"""The server's routes, and its start and end."""

import asyncio
import os
import signal
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import anyio
import uvicorn
from fastapi import FastAPI, HTTPException
from fastapi import Request as HttpRequest
from fastapi.responses import JSONResponse, Response
from prometheus_client import CONTENT_TYPE_LATEST

from gainer_cli import __version__
from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_REQUEST_TEXTS
from gainer_cli.predicting.serving.bodies import UNPROCESSABLE, Body, content_of, parsed
from gainer_cli.predicting.serving.current import CurrentModel, Served
from gainer_cli.predicting.serving.lanes import ClientGoneError, Lanes
from gainer_cli.predicting.serving.log import Log
from gainer_cli.predicting.serving.metrics import Metrics
from gainer_cli.progress import note
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.classifier import columns_of
from gainer_cli.runtime.errors import RequestError
from gainer_cli.runtime.rows import Rows

UNAVAILABLE, SERVER_ERROR = 503, 500
# The server has ended two minutes after SIGTERM. The rest is for the slice in hand and the exit.
SECONDS_TO_FINISH = 110
SECONDS_BETWEEN_LOOKS = 1.0  # at the model's folder


def serve(folder: Path, host: str, port: int, log: Path | None = None) -> None:
    app = application(folder, log)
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


def application(folder: Path, log_file: Path | None = None) -> FastAPI:
    current, lanes, metrics = CurrentModel(folder), Lanes(), Metrics()
    log = Log(log_file, folder) if log_file else None

    async def follow_the_folder() -> None:
        while True:
            metrics.model.info({"id": current.served.saved.id})
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
            if (is_new := await asyncio.to_thread(current.refresh)) is not None:
                metrics.reloads.labels("taken" if is_new else "refused").inc()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        following = asyncio.create_task(follow_the_folder())
        yield
        following.cancel()

    # The pages of documentation would load their scripts from another site.
    app = FastAPI(
        title="gainer", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    schema = {"content": {"application/json": {"schema": Body.model_json_schema()}}}

    async def answered(client: HttpRequest) -> JSONResponse:
        try:
            content, served = await content_of(client), current.served
            rows, request = await anyio.to_thread.run_sync(_read, served, content)
            answers = await lanes.answer(served, rows, request, client.is_disconnected)
        except RequestError as error:
            raise HTTPException(UNPROCESSABLE, str(error)) from None
        except ClientGoneError:
            raise HTTPException(UNPROCESSABLE, "The client has gone.") from None
        except asyncio.CancelledError:  # how uvicorn ends a request that outlasts the shutdown
            raise HTTPException(UNAVAILABLE, "The server is stopping. Send it again.") from None
        model = {"model": served.saved.id}
        metrics.count(answers := [answer | model for answer in answers])
        if log:
            await anyio.to_thread.run_sync(log.add, served.saved, rows, answers)
        return JSONResponse({"predictions": answers, **model})

    @app.post("/predict", openapi_extra={"requestBody": schema})
    async def predict(client: HttpRequest) -> JSONResponse:
        status = SERVER_ERROR
        try:
            with metrics.latency.time():
                status = (response := await answered(client)).status_code
            return response
        except HTTPException as error:
            status = error.status_code
            raise
        finally:
            metrics.requests.labels(str(status)).inc()

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/model")
    async def model() -> Any:
        return current.served.description

    @app.get("/metrics")
    async def counts() -> Response:
        return Response(metrics.as_text(), media_type=CONTENT_TYPE_LATEST)

    return app


def _read(served: Served, content: bytes) -> tuple[Rows, Request]:
    # The texts and each column, with room for a few columns that the model does not read.
    columns = len(columns_of(served.saved.predictor.scorer)) + 10
    body = parsed(content, columns * (MAX_REQUEST_TEXTS + 1))
    asked = {each.name: getattr(body, each.name) for each in fields(Request)}
    request = Request(**{name: value for name, value in asked.items() if value is not None})
    served.saved.answering.column_names(request)
    return served.classifier.checked_rows(body.texts, body.features), request
