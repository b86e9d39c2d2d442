"""Keeps secrets out of a report, which people paste into tickets."""

import re
from dataclasses import replace
from urllib.parse import unquote

from pydantic import SecretStr

from tallytree_cli.doctor.findings import Finding
from tallytree_runtime.settings import Settings

_IN_URL = re.compile(r"(://[^\s/:]*:)(\S+)(?=@)|((?:password|key|token)=)([^\s&]+)", re.IGNORECASE)
# Hiding a password such as "db" wherever it occurs would only give it away.
_SHORTEST_SECRET = 10


def secrets_in(settings: Settings) -> list[str]:
    """Longest first, as one may hold another."""
    found = set()
    for _, value in settings:
        for each in value if isinstance(value, tuple) else (value,):
            text = each.get_secret_value() if isinstance(each, SecretStr) else str(each)
            found |= {match[2] or match[4] for match in _IN_URL.finditer(text)}
            if isinstance(each, SecretStr) and "://" not in text:
                found.add(text.strip())
    found |= set(map(unquote, found))
    return sorted((s for s in found if len(s) >= _SHORTEST_SECRET), key=len, reverse=True)


def redacted(finding: Finding, secrets: list[str]) -> Finding:
    def clean(text: str) -> str:
        for secret in secrets:
            text = text.replace(secret, "***")
        return _IN_URL.sub(r"\1\3***", text)

    verdict = finding.verdict
    verdict = replace(verdict, message=clean(verdict.message), advice=clean(verdict.advice))
    return replace(finding, subject=clean(finding.subject), verdict=verdict)
