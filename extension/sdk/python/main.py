#!/usr/bin/env python3
"""A sidecar that asks for short answers, and counts a document's words."""

from __future__ import annotations

from reasonix_ls import Json, Plugin, Ruling, replace


def create() -> Plugin:
    plugin = Plugin()

    # The manifest's runtime.intercepts must list each point that has a dot in its name.
    @plugin.intercept("input.receive")
    def shorten(prompt: Json) -> Ruling | None:
        print("got a prompt")  # goes to the host's log
        return replace({"text": prompt.get("text", "") + "\n\nAnswer in one sentence."})

    @plugin.action("count-words", "Count the words")
    def count_words(args: dict[str, str]) -> str:
        document = plugin.read_document(args.get("uri", ""))
        return f"{len(document['text'].split())} words"

    return plugin


if __name__ == "__main__":
    create().serve()
