"""The local files and the token that go with a message, and the images that come back."""

import os
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path, PureWindowsPath

from tallytree import Answer, AskOptions, Client
from tallytree.attachments import IMAGE_SUFFIXES
from tallytree.errors import FailedPrecondition
from tallytree_runtime.settings import load_settings

_COMMAND = re.compile(r"\s*(/(meet|teams|analyze))(?:\s+(.*?))?\s*", re.DOTALL | re.IGNORECASE)
_QUOTED = re.compile(r"""(["'])(.+?\.\w+)\1(?=\s|$)""")
_SUFFIX = re.compile(r"\.\w+(?=[,:]?(?:\s|$))")
_IMAGE = r"\.(?:png|jpe?g|gif|webp)"
_FILE_FIRST = re.compile(rf"\S+(?:{_IMAGE}|\.vtt|\.srt|\.sbv|\.txt|\.docx)(?=\s|$)", re.IGNORECASE)
_IMAGE_ANYWHERE = re.compile(rf"""[^\s"'(]+{_IMAGE}\b""", re.IGNORECASE)
_STEM_CHARACTERS = 50


def enclose(text: str, attached: Sequence[Path] = ()) -> tuple[str, AskOptions]:
    """The message, less the path that it begins with, and what is sent beside it."""
    files = list(attached)
    if not (command := _COMMAND.fullmatch(text)):
        return text, AskOptions(attachments=files)
    name, argument = command[2].lower(), command[3] or ""
    path, rest = _leading_file(argument)
    if path:
        text = f"{command[1]} {rest}".strip()
        if path.name not in (file.name for file in files):
            files.append(path)
    elif name == "analyze" and not files:
        named = dict.fromkeys(map(_path, _IMAGE_ANYWHERE.findall(argument)))
        files += filter(os.path.isfile, named)
    if files or name == "analyze":
        return text, AskOptions(attachments=files)
    settings = load_settings()
    token = settings.meet_token if name == "meet" else settings.teams_token
    return text, AskOptions(meeting_token=token.get_secret_value().strip() if token else None)


def _leading_file(argument: str) -> tuple[Path | None, str]:
    """A path may hold spaces, bare, quoted or escaped. One that is missing fails as it is read."""
    if quoted := _QUOTED.match(argument):
        return _path(quoted[2]), argument[quoted.end() :].strip()
    for suffix in _SUFFIX.finditer(argument):
        path = _path(argument[: suffix.end()].replace("\\ ", " "))
        if os.path.isfile(path):  # noqa: PTH113 (False for a name that is too long)
            return path, argument[suffix.end() :].lstrip(",:").strip()
    if (missing := _FILE_FIRST.match(argument)) and "://" not in missing[0]:
        return _path(missing[0]), argument[missing.end() :].strip()
    return None, argument


def _path(written: str) -> Path:
    return Path(os.path.expanduser(written))  # noqa: PTH111 (leaves an unknown ~name alone)


def save_images(client: Client, answer: Answer) -> dict[str, Path]:
    """Into the current folder. Returns the paths by attachment id."""
    saved = {}
    for image in answer.attachments:
        if suffix := IMAGE_SUFFIXES.get(image.media_type):
            # The server suggests the name, but not the folder or the kind of file.
            words = re.findall(r"\w+", PureWindowsPath(image.name).stem)
            stem = "-".join(words)[:_STEM_CHARACTERS] or "image"
            content = client.download(image.attachment_id)
            try:
                saved[image.attachment_id] = _write_new(stem, suffix, content)
            except OSError as failure:
                raise FailedPrecondition(
                    "FILE_UNWRITABLE",
                    f"Can't save {stem}{suffix} in this folder: {failure.strerror}. "
                    f"The server keeps it as attachment {image.attachment_id}.",
                ) from None
    return saved


def _write_new(stem: str, suffix: str, content: bytes) -> Path:
    path = Path(stem + suffix).absolute()
    for number in count(2):
        try:
            file = path.open("xb")
            break
        except FileExistsError:
            path = path.with_name(f"{stem}-{number}{suffix}")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise
    return path
