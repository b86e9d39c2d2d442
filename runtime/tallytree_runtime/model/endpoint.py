"""Where the model is, and the errors that say which setting to check."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tallytree.errors import (
    DeadlineExceeded,
    FailedPrecondition,
    InvalidArgument,
    ResourceExhausted,
    TallytreeError,
    Unavailable,
)
from tallytree_runtime.settings import Settings


@dataclass(frozen=True)
class Endpoint:
    """Its errors never quote the server, which may repeat the key or the user's text."""

    url: str
    model: str
    key: str = field(repr=False)
    timeout_seconds: float
    output_tokens: int

    @property
    def _server(self) -> str:
        return f"The model server at {urlsplit(self.url).netloc}"

    def unavailable(self, what: str) -> TallytreeError:
        return Unavailable(
            "MODEL_UNAVAILABLE", f"{self._server} {what}. Try again, or check TALLYTREE_MODEL_URL."
        )

    def timed_out(self) -> TallytreeError:
        return DeadlineExceeded(
            "MODEL_TIMED_OUT",
            f"{self._server} sent nothing for {self.timeout_seconds:g} seconds. "
            "Try again, or raise TALLYTREE_MODEL_TIMEOUT_SECONDS.",
        )

    def refused(self, status: int) -> TallytreeError:
        if status in (401, 402, 403, 429):
            advice = "Check TALLYTREE_MODEL_API_KEY, and that its account may use this model."
        else:
            advice = (
                f'Check that it has a model named "{self.model}" (TALLYTREE_MODEL), and that '
                "TALLYTREE_MODEL_URL is its API's address, which usually ends in /v1."
            )
        return FailedPrecondition(
            "MODEL_REFUSED", f"{self._server} refused the request (HTTP {status}). {advice}"
        )

    def prompt_too_long(self) -> TallytreeError:
        return ResourceExhausted(
            "PROMPT_TOO_LONG",
            f'The prompt is longer than "{self.model}" can read. Lower '
            "TALLYTREE_MODEL_INPUT_TOKENS, or give the model a longer context on its server.",
        )

    def cut_short(self) -> TallytreeError:
        return FailedPrecondition(
            "MODEL_OUTPUT_INVALID",
            f'The reply of "{self.model}" was cut short. Ask for less, or raise '
            f"TALLYTREE_MODEL_OUTPUT_TOKENS, which is {self.output_tokens}.",
        )

    def unusable(self, why: str) -> TallytreeError:
        return FailedPrecondition(
            "MODEL_OUTPUT_INVALID",
            f'Can\'t use the reply of "{self.model}": {why}. '
            "Try again, or set TALLYTREE_MODEL to a stronger model.",
        )


def read_endpoint(settings: Settings) -> Endpoint | None:
    url, model = (settings.model_url or "").strip(), (settings.model or "").strip()
    key = settings.model_api_key.get_secret_value().strip() if settings.model_api_key else ""
    if not url and not model:
        return None
    if not url:
        raise _invalid(
            "TALLYTREE_MODEL is set but TALLYTREE_MODEL_URL is not. "
            "Set it to the server's address, such as http://localhost:11434/v1."
        )
    if not model:
        raise _invalid(
            "TALLYTREE_MODEL_URL is set but TALLYTREE_MODEL is not. "
            "Set it to the model's name, such as llama3.2:3b."
        )
    if not _is_plain_address(url):
        raise _invalid(
            "TALLYTREE_MODEL_URL is not valid: it should look like http://localhost:11434/v1, "
            "with no query and no password. A key goes in TALLYTREE_MODEL_API_KEY."
        )
    if not (key.isascii() and key.isprintable()):
        raise _invalid("TALLYTREE_MODEL_API_KEY is not valid: it must be one line of ASCII.")
    url = url.rstrip("/").removesuffix("/chat/completions")
    return Endpoint(url, model, key, settings.model_timeout_seconds, settings.model_output_tokens)


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(reachable) and url.isprintable() and "@" not in parts.netloc and not parts.query


def _invalid(message: str) -> InvalidArgument:
    return InvalidArgument("INVALID_SETTING", message)
