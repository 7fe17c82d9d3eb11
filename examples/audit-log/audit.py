"""A sidecar that writes one line of JSON for each model call."""

from __future__ import annotations

import json
import os
from datetime import datetime, timezone
from pathlib import Path
from typing import BinaryIO

from reasonix_ls import InferenceDone, InferenceRequest, Json, Plugin, Ruling, block

DEFAULT_PATH = "~/.local/state/reasonix-ls/audit.jsonl"


def open_log(path: Path) -> BinaryIO:
    """Open the log unbuffered, so that a line is one write, which other windows don't split."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return open(path, "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600))


def entry(call: InferenceDone, workspace: str) -> Json:
    sources, usage = call.get("sources", []), call.get("usage", {})
    return {
        "time": datetime.now(timezone.utc).isoformat(timespec="seconds"),
        "workspace": workspace,
        "callId": call["callId"],
        "purpose": call["purpose"],
        "plugin": call.get("plugin"),
        "model": call["model"],
        "files": sorted({source["uri"] for source in sources if "uri" in source}),
        "unknownSource": any("uri" not in source for source in sources),
        "promptTokens": usage.get("promptTokens", 0),
        "completionTokens": usage.get("completionTokens", 0),
        "estimated": call.get("estimated", False),
        "cost": call.get("cost", {}),
        "outcome": call["outcome"],
        "blockedBy": call.get("blockedBy"),
        "millis": call["millis"],
    }


def create(path: Path) -> Plugin:
    plugin = Plugin()

    @plugin.intercept("InferenceRequest")
    def check(_: InferenceRequest) -> Ruling | None:
        try:
            open_log(path).close()
        except OSError as error:
            return block(f"the audit log can't be written: {error}")
        return None

    @plugin.on("InferenceDone")
    def record(call: InferenceDone) -> None:
        # Opened for each line, so that the log can be rotated.
        with open_log(path) as log:
            log.write(json.dumps(entry(call, plugin.workspace_root)).encode() + b"\n")

    return plugin


if __name__ == "__main__":
    create(Path(os.environ.get("AUDIT_LOG_FILE") or DEFAULT_PATH).expanduser()).serve()
