"""Speaks the OpenAI chat protocol. The `openai` library retries rate limits and timeouts."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from gainer_cli.config.workspace import Endpoint, Workspace
from gainer_cli.errors import GainerError, InputError
from gainer_cli.llm.prompts import Prompt
from gainer_cli.llm.replies import Replies
from gainer_cli.progress import bar

KEY = "OPENAI_API_KEY"
AT_ONCE, RETRIES, TIMEOUT_SECONDS = 4, 6, 300
# A reply that was cut off is asked for once more, with room for a model that reasons first.
TOKENS_IF_CUT = 4096
# Servers differ in these, and name the one that they refuse.
OPTIONAL = ("max_tokens", "temperature", "response_format")
ABOUT_ONE_TEXT = re.compile(r"content[_ ](filter|policy)|context[_ ](length|size)", re.IGNORECASE)
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Chat:
    def __init__(self, workspace: Workspace) -> None:
        if workspace.llm is None:
            raise InputError("Name a language model with --llm URL --llm-model NAME.")
        if not find_spec("openai"):
            raise InputError("--llm needs one more package. Run `pip install openai`.")
        self.endpoint: Endpoint = workspace.llm
        self._replies, self._refused = Replies(workspace.outputs, workspace.llm.model), set[str]()

    def ask(self, prompts: Sequence[Prompt]) -> list[str | None]:
        """Return each reply, or None for one that was refused or cut off. None is asked twice."""
        new = {prompt.key: prompt for prompt in prompts if prompt.key not in self._replies}
        with bar(f"Asking {self.endpoint.model}", len(new)) as advance, self._client() as client:

            def fetch(prompt: Prompt) -> None:
                self._replies.add(prompt.key, self._reply(client, prompt))

            pool = ThreadPoolExecutor(AT_ONCE)
            try:
                for done in as_completed([pool.submit(fetch, each) for each in new.values()]):
                    done.result()
                    advance()
            finally:
                pool.shutdown(cancel_futures=True)
        return [self._replies[prompt.key] for prompt in prompts]

    @contextmanager
    def _client(self) -> Iterator[Any]:
        import openai

        url, key = self.endpoint.url, os.getenv(KEY, "").strip()
        # Neither a redirect nor, for this machine, a proxy may take the texts elsewhere.
        is_local = urlsplit(url).hostname in THIS_MACHINE
        transport = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local)
        try:
            with openai.OpenAI(
                base_url=url,
                api_key=key or "none",
                max_retries=RETRIES,
                timeout=TIMEOUT_SECONDS,
                http_client=transport,
            ) as client:
                yield client
        except openai.APIError as error:
            raise _explained(error, self.endpoint, key) from None

    def _reply(self, client: Any, prompt: Prompt) -> str | None:
        for tokens in (prompt.tokens, TOKENS_IF_CUT):
            choice = self._choice(client, prompt, tokens)
            if choice is None or choice.finish_reason == "content_filter":
                return None
            if choice.finish_reason != "length":
                message = choice.message
                return None if getattr(message, "refusal", None) else message.content or None
        return None

    def _choice(self, client: Any, prompt: Prompt, tokens: int) -> Any:
        import openai

        schema = {"name": "answer", "strict": True, "schema": prompt.schema}
        wanted = (tokens, 0, {"type": "json_schema", "json_schema": schema})
        sent = {k: v for k, v in zip(OPTIONAL, wanted, strict=True) if k not in self._refused}
        sent |= {} if "max_tokens" in sent else {"max_completion_tokens": tokens}
        try:
            reply = client.chat.completions.create(
                model=self.endpoint.model, messages=prompt.messages, **sent
            )
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if ABOUT_ONE_TEXT.search(said := f"{error} {error.body}"):
                return None
            if not (named := [name for name in OPTIONAL if name in sent and name in said]):
                raise
            self._refused.update(named)
            return self._choice(client, prompt, tokens)
        except ValueError:  # the body is no JSON
            reply = None
        if not (choices := getattr(reply, "choices", None)) or choices[0].message is None:
            raise InputError(
                f"{self.endpoint.url} does not answer in the OpenAI chat protocol. Check --llm, "
                "which mostly ends in /v1."
            )
        return choices[0]


def _explained(error: Exception, endpoint: Endpoint, key: str) -> GainerError:
    """A refusal of the key may quote it, so nothing of that is passed on."""
    status, kept = getattr(error, "status_code", None), "The answers so far are kept"
    if status in (401, 403):
        return InputError(f"{endpoint.url} refuses access. Put its key in the variable {KEY}.")
    if status is None:
        return GainerError(
            f"{endpoint.url} cannot be reached, or does not answer in time. {kept}, so check the "
            "server and run the command again."
        )
    said = str(error).replace(key, "***") if key else str(error)
    if status in (408, 429) or status >= 500:
        return GainerError(f"{endpoint.url} keeps failing ({said[:300]}). {kept}; try again later.")
    return InputError(
        f"{endpoint.url} refuses the request ({said[:300]}). Check --llm, which mostly ends in "
        "/v1, and --llm-model."
    )
