"""Routing rules: reading them from a file and matching them against a request."""

from __future__ import annotations

import json
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

PURPOSES = ("chat", "edit", "completion", "tool", "summary")


class RulesError(Exception):
    """The rules file cannot be used; the message says where and why."""


@dataclass(frozen=True)
class Rule:
    """Sends the requests that meet all of its conditions to one model."""

    model: str
    purpose: str | None = None
    file: str | None = None
    min_chars: int | None = None
    max_chars: int | None = None

    def matches(self, purpose: str, path: str, chars: int) -> bool:
        """Report whether every condition that the rule sets holds."""
        return (
            self.purpose in (None, purpose)
            and (self.file is None or _glob_matches(self.file, path))
            and (self.min_chars is None or chars >= self.min_chars)
            and (self.max_chars is None or chars <= self.max_chars)
        )


def _glob_matches(glob: str, path: str) -> bool:
    """Match the end of a path, from any folder on. A star also crosses folders."""
    glob = glob.removeprefix("./").replace("**/", "*/")
    return bool(path) and any(
        fnmatchcase(path, prefix + variant)
        for prefix in ("", "*/")
        for variant in (glob, glob.replace("/*/", "/"))
    )


def choose(rules: list[Rule], payload: dict[str, Any]) -> str | None:
    """Return the model of the first rule that matches an InferenceRequest."""
    path = unquote(urlsplit(payload.get("uri", "")).path)
    chars = sum(len(m.get("content", "")) for m in payload["request"]["messages"])
    matching = (rule for rule in rules if rule.matches(payload["purpose"], path, chars))
    return next((rule.model for rule in matching), None)


def load(path: Path) -> list[Rule]:
    """Read a rules file, or raise RulesError."""
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise RulesError(f"{path}: {error}") from error
    if not isinstance(document, dict) or not isinstance(document.get("rules"), list):
        raise RulesError(f'{path}: expected an object with a "rules" list')
    for number, entry in enumerate(document["rules"], start=1):
        if fault := _fault(entry):
            raise RulesError(f"{path}: rule {number}: {fault}")
    return [Rule(**entry) for entry in document["rules"]]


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
