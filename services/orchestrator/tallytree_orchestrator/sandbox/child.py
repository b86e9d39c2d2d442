"""The program of a child process, which runs JavaScript and fills templates.

It reads one JSON request a line and writes one reply a line. It is run by its path and imports
nothing of Tallytree's, so that it starts quickly and holds no secret.
"""

import json
import re
import signal
import sys
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_SAFE_INTEGER = 2**53 - 1
_HEADROOM_MEGABYTES = 64
_WHOLE_EXPRESSION = re.compile(r"\{\{((?:(?!\}\}|\{\{).)*)\}\}\s*", re.DOTALL)
# With no room left even for the error, QuickJS throws null.
_OUT_OF_MEMORY = re.compile(r"null|(Internal|Range|Syntax)Error: (out of memory|string too long).*")

# A number would round an id over 2^53, so such integers cross as BigInt, in both directions.
_PRELUDE = """(text, code, keep) => {
  const { parse, stringify } = JSON;
  const given = parse(text, (_, v) => (typeof v?.$bigint === "string" ? BigInt(v.$bigint) : v));
  Object.assign(globalThis, given, { console: { log() {}, warn() {}, error() {} } });
  if (given._context) {
    const settled = given._context.upstream_settled;
    globalThis._context = { isUpstreamFullyExecuted: () => settled };
  }
  const value = (0, eval)(code);
  try {
    return stringify([value, keep ? globalThis[keep] : null], (_, v) => {
      if (v instanceof Promise) throw new TypeError("the result is a promise; nothing awaits it");
      if (v instanceof Map) return Object.fromEntries(v);
      if (v instanceof Set) return [...v];
      return typeof v === "bigint" ? { $bigint: String(v) } : v;
    });
  } catch (error) {
    throw String(error); // Without its stack, whose lines are not the user's.
  }
}"""


class Failure(Exception):
    """A mistake in the user's code or template."""


def run_javascript(request: dict[str, Any]) -> Any:
    import quickjs  # type: ignore[import-untyped]

    context = quickjs.Context()
    context.set_memory_limit(request["megabytes"] * 2**20)
    given = json.dumps(_marking_big_integers(request["inputs"]))
    try:
        text = context.eval(_PRELUDE)(given, request["code"], request["keep"])
    except quickjs.JSException as thrown:
        what, _, stack = str(thrown).partition("\n")
        if _OUT_OF_MEMORY.fullmatch(what):
            raise MemoryError from None
        line = re.search(r"<input>:(\d+)", stack)
        raise Failure(f"line {line[1]}: {what}" if line else what) from None
    if len(text) > 4 * request["characters"]:
        raise OverflowError
    return json.loads(text, object_hook=lambda v: int(v["$bigint"]) if "$bigint" in v else v)


def check_javascript(request: dict[str, Any]) -> None:
    """A script is parsed whole before its first statement runs, and that one ends it."""
    parsed = request | {"code": f"throw 'parsed'; {request['code']}", "inputs": {}, "keep": ""}
    try:
        run_javascript(parsed)
    except Failure as failure:
        if str(failure) != "parsed":
            raise


def fill(request: dict[str, Any]) -> Any:
    room = request["characters"]

    def filled(part: Any) -> Any:
        nonlocal room
        if isinstance(part, dict):
            return {key: filled(value) for key, value in part.items()}
        if isinstance(part, list):
            return list(map(filled, part))
        if not isinstance(part, str):
            return part
        whole = request["typed"] and _WHOLE_EXPRESSION.fullmatch(part)
        text = _template(f"{{{{ ({whole[1].strip('-')}) | _value }}}}" if whole else part).render(
            request["inputs"]
        )
        if (room := room - len(text)) < 0:
            raise OverflowError
        return json.loads(text) if whole else text

    return _explaining(filled, request["template"])


def check_template(request: dict[str, Any]) -> list[str]:
    """The variables that it reads."""
    from jinja2 import meta

    _explaining(_template, request["code"])
    return sorted(meta.find_undeclared_variables(_environment().parse(request["code"])))


def _explaining(function: Any, argument: Any) -> Any:
    try:
        return function(argument)
    except (MemoryError, OverflowError):
        raise
    except Exception as failure:
        line = getattr(failure, "lineno", None)
        what = str(failure).replace("'dict object' has no attribute", "there is no key")
        raise Failure(f"line {line}: {what}" if line else what) from None


@lru_cache(maxsize=64)
def _template(source: str) -> Any:
    return _environment().from_string(source)


@cache
def _environment() -> Any:
    from jinja2 import StrictUndefined, Undefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    class Environment(ImmutableSandboxedEnvironment):
        def getattr(self, obj: Any, attribute: str) -> Any:
            # `nodes.order.items` means the key, not the method.
            has_key = isinstance(obj, dict) and attribute in obj
            return obj[attribute] if has_key else super().getattr(obj, attribute)

    def spelled(other: Any) -> Any:
        return str(other) if isinstance(other, Undefined) else list(other)

    def as_json(value: Any, indent: int | None = None) -> str:
        return json.dumps(value, ensure_ascii=False, indent=indent, default=spelled)

    environment = Environment(
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: as_json(value) if isinstance(value, dict | list) else value,
    )
    # Jinja's own `tojson` escapes for HTML, and sorts keys.
    environment.filters.update(_value=as_json, tojson=as_json)
    return environment


def _marking_big_integers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _marking_big_integers(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_marking_big_integers, value))
    is_big = isinstance(value, int) and abs(value) > _SAFE_INTEGER
    return {"$bigint": str(value)} if is_big else value


def _limit_memory(megabytes: int) -> None:
    """Jinja has no limit of its own."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        pages = int(Path("/proc/self/statm").read_text().split()[0])
        most = pages * resource.getpagesize() + (megabytes + _HEADROOM_MEGABYTES) * 2**20
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def _set_alarm(seconds: float) -> None:
    """The alarm ends this process, even if its parent was killed and cannot."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)


def main() -> None:
    jobs = {job.__name__: job for job in (run_javascript, check_javascript, fill, check_template)}
    _limit_memory(int(sys.argv[1]))
    sys.stdout.write("ready\n")
    sys.stdout.flush()
    for line in sys.stdin.buffer:
        try:
            request = json.loads(line)
            _set_alarm(request["seconds"] + 5)
            reply = json.dumps({"value": jobs[request["job"]](request)})
        except Failure as failure:
            reply = json.dumps({"failure": str(failure)[:2000]})
        except MemoryError:
            reply = json.dumps({"limit": "memory"})
        except (OverflowError, RecursionError):
            reply = json.dumps({"limit": "size"})
        _set_alarm(0)
        sys.stdout.write(f"{reply}\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
