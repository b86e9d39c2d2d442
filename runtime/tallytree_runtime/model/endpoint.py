"""Where the model is, and the errors that say which setting to check."""

from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from pydantic import SecretStr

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
    url_setting: str = "TALLYTREE_MODEL_URL"
    model_setting: str = "TALLYTREE_MODEL"
    key_setting: str = "TALLYTREE_MODEL_API_KEY"
    tokens_setting: str = "TALLYTREE_MODEL_OUTPUT_TOKENS"
    timeout_setting: str = "TALLYTREE_MODEL_TIMEOUT_SECONDS"

    @property
    def _server(self) -> str:
        return f"The model server at {urlsplit(self.url).netloc}"

    def unavailable(self, what: str) -> TallytreeError:
        return Unavailable(
            "MODEL_UNAVAILABLE", f"{self._server} {what}. Try again, or check {self.url_setting}."
        )

    def timed_out(self) -> TallytreeError:
        return DeadlineExceeded(
            "MODEL_TIMED_OUT",
            f"{self._server} sent nothing for {self.timeout_seconds:g} seconds. "
            f"Try again, or raise {self.timeout_setting}.",
        )

    def refused(self, status: int) -> TallytreeError:
        if status in (401, 402, 403, 429):
            advice = f"Check {self.key_setting}, and that its account may use this model."
        else:
            advice = (
                f'Check that it has a model named "{self.model}" ({self.model_setting}), and that '
                f"{self.url_setting} is its API's address, which usually ends in /v1."
            )
        return FailedPrecondition(
            "MODEL_REFUSED", f"{self._server} refused the request (HTTP {status}). {advice}"
        )

    def cannot_see(self, status: int) -> TallytreeError:
        return FailedPrecondition(
            "MODEL_REFUSED",
            f'"{self.model}" could not take the image (HTTP {status}). Set TALLYTREE_VISION_MODEL '
            "to a model that reads images, or try a smaller PNG or JPEG.",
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
            f"{self.tokens_setting}, which is {self.output_tokens}.",
        )

    def unusable(self, why: str) -> TallytreeError:
        return FailedPrecondition(
            "MODEL_OUTPUT_INVALID",
            f'Can\'t use the reply of "{self.model}": {why}. '
            f"Try again, or set {self.model_setting} to a stronger model.",
        )


def read_endpoint(settings: Settings) -> Endpoint | None:
    url, model = (settings.model_url or "").strip(), (settings.model or "").strip()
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
    url, key = url.rstrip("/").removesuffix("/chat/completions"), _reveal(settings.model_api_key)
    return _checked(
        Endpoint(url, model, key, settings.model_timeout_seconds, settings.model_output_tokens)
    )


def read_vision_endpoint(settings: Settings) -> Endpoint | None:
    language, model = read_endpoint(settings), (settings.vision_model or "").strip()
    if language and model:
        return replace(language, model=model, model_setting="TALLYTREE_VISION_MODEL")
    return language


def read_image_endpoint(settings: Settings) -> Endpoint | None:
    """The language model's key goes only to the language model's URL."""
    language, model = read_endpoint(settings), (settings.image_model or "").strip()
    url = (settings.image_url or "").strip().rstrip("/").removesuffix("/images/generations")
    key = _reveal(settings.image_api_key)
    if language and url in ("", language.url):
        url, key = language.url, key or language.key
    if not (url and model):
        return None
    return _checked(
        Endpoint(
            url,
            model,
            key,
            settings.model_timeout_seconds,
            settings.model_output_tokens,
            url_setting="TALLYTREE_IMAGE_URL",
            model_setting="TALLYTREE_IMAGE_MODEL",
            key_setting="TALLYTREE_IMAGE_API_KEY",
        )
    )


def _reveal(key: SecretStr | None) -> str:
    return key.get_secret_value().strip() if key else ""


def _checked(endpoint: Endpoint) -> Endpoint:
    if not _is_plain_address(endpoint.url):
        raise _invalid(
            f"{endpoint.url_setting} is not valid: it should look like http://localhost:11434/v1, "
            f"with no query and no password. A key goes in {endpoint.key_setting}."
        )
    if not (endpoint.key.isascii() and endpoint.key.isprintable()):
        raise _invalid(f"{endpoint.key_setting} is not valid: it must be one line of ASCII.")
    return endpoint


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(reachable) and url.isprintable() and "@" not in parts.netloc and not parts.query


def _invalid(message: str) -> InvalidArgument:
    return InvalidArgument("INVALID_SETTING", message)
