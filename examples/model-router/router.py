"""A sidecar that picks the model for each request from the user's rules."""

from __future__ import annotations

import os
from pathlib import Path

import rules
from reasonix_ls import InferenceRequest, Plugin, Ruling, block, replace


def create(rules_path: Path) -> Plugin:
    plugin = Plugin()

    @plugin.intercept("InferenceRequest")
    def route(call: InferenceRequest) -> Ruling | None:
        try:
            # Read every time, so that an edit applies without a restart.
            rule = rules.choose(rules.load(rules_path), call)
        except rules.Refusal as refusal:
            return block(str(refusal))
        if rule is None:
            return None
        if rule.file is not None:
            # The pin keeps a later plugin from sending the file elsewhere.
            return replace({**call, "model": rule.model, "pin": True})
        return None if call.get("pin") else replace({**call, "model": rule.model})

    return plugin


if __name__ == "__main__":
    default = Path(__file__).with_name("rules.json")
    create(Path(os.environ.get("MODEL_ROUTER_RULES") or default).expanduser()).serve()
