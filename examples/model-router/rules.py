"""Routing rules: reading them from a file and matching them against a request."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, fields
from difflib import get_close_matches
from fnmatch import fnmatchcase
from os.path import expanduser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from reasonix_ls import InferenceRequest, Source

PURPOSES = ("chat", "edit", "completion", "tool", "summary", "plugin")
UNKNOWN = ("match", "block", "ignore")


class Refusal(Exception):
    """The request can't be routed. A typo must not let a protected file past its rule."""


@dataclass(frozen=True)
class Rule:
    """Sends the requests that meet all of its conditions to one model."""

    model: str
    purpose: str | None = None
    file: str | None = None
    min_chars: int | None = None
    max_chars: int | None = None


@dataclass(frozen=True)
class Rules:
    rules: list[Rule]
    unknown: str | None


def choose(settings: Rules, call: InferenceRequest) -> Rule | None:
    """Return the first rule that matches, or raise Refusal."""
    sources = call.get("sources", [])
    if settings.unknown == "block" and any("uri" not in source for source in sources):
        raise Refusal("this request holds text of unknown origin, such as a command's output")
    own = _first(settings, call, [])
    if settings.unknown is not None or own is None or own.file is None:
        return _first(settings, call, sources)
    # Such a file may be ordered for version 1, which matched only a request's own document.
    other = _first(settings, call, [s for s in sources if s["via"] != "rules"]) or own
    if other.model != own.model:
        raise Refusal(
            f'the rules for "{other.file}" and "{own.file}" both match; put the one that '
            'protects files first, and add "unknown" to the rules file'
        )
    return own


def _first(settings: Rules, call: InferenceRequest, sources: list[Source]) -> Rule | None:
    uris = [source.get("uri") for source in sources]
    any_file = None in uris and settings.unknown == "match"
    paths = [unquote(urlsplit(uri).path) for uri in [call.get("uri"), *uris] if uri]
    chars = sum(len(message.get("content", "")) for message in call["request"]["messages"])
    for rule in settings.rules:
        if (
            rule.purpose in (None, call["purpose"])
            and (rule.file is None or any_file or any(_matches(rule.file, p) for p in paths))
            and (rule.min_chars is None or chars >= rule.min_chars)
            and (rule.max_chars is None or chars <= rule.max_chars)
        ):
            return rule
    return None


def _matches(glob: str, path: str) -> bool:
    """Match a file or a folder above it, from any folder on. A star also crosses folders."""
    if braces := re.fullmatch(r"(.*)\{([^{}]*,[^{}]*)\}(.*)", glob):
        before, choices, after = braces.groups()
        if any(_matches(before + choice + after, path) for choice in choices.split(",")):
            return True
    glob, path = expanduser(glob).casefold(), path.casefold()  # Many file systems ignore case.
    glob = glob.replace("\\", "/").removeprefix("./").replace("**/", "*/").strip("/")
    variants = [glob, f"/{glob}".replace("/*/", "/")[1:]]
    variants += [variant.replace("[", "[[]") for variant in variants]  # [id] may be a folder's name
    return any(fnmatchcase(f"{path}/", f"*/{variant}/*") for variant in variants)


def load(path: Path) -> Rules:
    """Read a rules file, or raise Refusal."""
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise Refusal(f"{path}: {error}") from error
    if not isinstance(document, dict) or not isinstance(document.get("rules"), list):
        raise Refusal(f'{path}: expected an object with a "rules" list')
    unknown = document.get("unknown")
    if "unknown" not in document and (near := get_close_matches("unknown", document)):
        raise Refusal(f'{path}: the key "{near[0]}" is written "unknown"')
    if "unknown" in document and unknown not in UNKNOWN:
        raise Refusal(f'{path}: "unknown" must be one of {", ".join(UNKNOWN)}')
    for number, entry in enumerate(document["rules"], start=1):
        if fault := _fault(entry):
            raise Refusal(f"{path}: rule {number}: {fault}")
    return Rules([Rule(**entry) for entry in document["rules"]], unknown)


def _fault(entry: object) -> str | None:
    """Say what is wrong with one rule, if anything is."""
    if not isinstance(entry, dict) or "model" not in entry:
        return 'expected an object with a "model"'
    known = [field.name for field in fields(Rule)]
    for key, value in entry.items():
        if key not in known:
            return f'unknown key "{key}"; the keys are {", ".join(known)}'
        if key.endswith("_chars"):
            if type(value) is not int or value < 0:
                return f'"{key}" must be a whole number, 0 or more'
        elif not isinstance(value, str) or not value.strip():
            return f'"{key}" must be a string that is not empty'
    if entry.get("purpose", "chat") not in PURPOSES:
        return f'"purpose" must be one of {", ".join(PURPOSES)}'
    return None
