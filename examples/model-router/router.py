"""A sidecar that picks the model for each request from the user's rules."""

from __future__ import annotations

import contextlib
import os
import sys
from pathlib import Path

import rules
from wire import Json, Wire, WireError

POINT = "InferenceRequest"


class Router:
    """Answers the host's requests."""

    def __init__(self, wire: Wire, rules_path: Path) -> None:
        """Route by the rules in rules_path."""
        self._wire = wire
        self._rules_path = rules_path

    def serve(self) -> None:
        """Run until the host asks for a shutdown."""
        while True:
            message = self._wire.receive()
            if "method" not in message or "id" not in message:
                continue
            answer = self._answer(message["method"], message.get("params", {}))
            self._wire.send({"id": message["id"], **answer})
            if message["method"] == "extension/shutdown":
                return

    def _answer(self, method: str, params: Json) -> Json:
        try:
            if method == "extension/initialize":
                return {"result": _declaration()}
            if method == "extension/intercept":
                return {"result": self._intercept(params)}
        except (WireError, KeyError, TypeError, ValueError) as error:
            return _error(-32603, "internal", f"{method}: {error!r}")
        if method == "extension/shutdown":
            return {"result": {"accepted": True}}
        return _error(-32601, "unknown_method", f"{method} is not served")

    def _intercept(self, params: Json) -> Json:
        if params["event"] != POINT:
            return {"decision": "continue"}
        try:
            # Read every time, so that an edit applies without a restart.
            current = rules.load(self._rules_path)
        except rules.RulesError as error:
            # A rule may keep a file on a local model, so a typo must not bypass it.
            return {"decision": "block", "reason": str(error)}
        if current:
            payload = self._wire.payload(params)
            model = rules.choose(current, payload)
            if model not in (None, payload["model"]):
                replacement = {**payload, "model": model}
                return {"decision": "replace", "replacement": replacement}
        return {"decision": "continue"}


def _declaration() -> Json:
    has_editor_points = os.environ.get("REASONIX_HOST") == "reasonix-ls"
    return {
        "protocolVersion": "1",
        "name": "model-router",
        "version": os.environ.get("REASONIX_PLUGIN_VERSION") or "0.0.0",
        "stateSchemaVersion": 0,
        "subscriptions": [POINT] if has_editor_points else [],
    }


def _error(code: int, reason: str, message: str) -> Json:
    data = {"reason": reason, "retryable": reason == "internal"}
    return {"error": {"code": code, "message": message, "data": data}}


def main() -> None:
    """Serve on stdin and stdout."""
    default = Path(__file__).with_name("rules.json")
    rules_path = Path(os.environ.get("MODEL_ROUTER_RULES") or default).expanduser()
    with contextlib.suppress(EOFError):
        Router(Wire(sys.stdin.buffer, sys.stdout.buffer), rules_path).serve()


if __name__ == "__main__":
    main()
