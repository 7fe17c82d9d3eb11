"""The plugin of test/sdk_conformance_test.go, in Python. Its two siblings do the same."""

from __future__ import annotations

from collections.abc import Iterator

from reasonix_ls import (
    Dismissed,
    HostError,
    InferenceDone,
    InferenceRequest,
    Json,
    Plugin,
    Request,
    Ruling,
    TextEdit,
    block,
    cancellation,
    range_of,
    replace,
)

plugin = Plugin()


def hang(what: str) -> None:
    print(what, "waits", flush=True)
    cancellation().wait()
    print(what, "was cancelled", flush=True)


@plugin.on_start
def start() -> None:
    plugin.publish("card", {"title": "Started", "text": plugin.workspace_root})
    plugin.publish("form", {"fields": [{"key": "town", "kind": "input"}]}, "where")


@plugin.on_stop
def stop() -> None:
    print("cleaned up", flush=True)


@plugin.form("where")
def where(values: Json) -> None:
    plugin.notify(f"Town: {values['town']}")


@plugin.intercept("input.receive")
def rule(prompt: Json) -> Ruling | None:
    text = prompt["text"]
    if text == "block":
        return block("not today")
    if text == "fail":
        raise ValueError("the handler broke")
    if text == "hang":
        hang("the intercept")
    return replace({"text": text.replace("thw", "the")}) if "thw" in text else None


@plugin.intercept("system_prompt.build", slot="system_prompt")
def own(built: Json) -> Ruling:
    return replace({**built, "prompt": "Owned prompt"})


@plugin.intercept("InferenceRequest")
def route(call: InferenceRequest) -> Ruling | None:
    if any("payments" in source.get("uri", "") for source in call["sources"]):
        return replace({**call, "model": "mock/small", "pin": True})
    return None


@plugin.on("provider.response")
def heard(response: Json) -> None:
    print("heard", len(response.get("text", "").encode()), "bytes", flush=True)


@plugin.on("InferenceDone")
def done(call: InferenceDone) -> None:
    print("ended:", call["purpose"], call["model"], call["outcome"], flush=True)


@plugin.model("own/echo")
def echo(request: Request) -> Iterator[str | Json]:
    prompt = request["messages"][-1]["content"]
    yield "echo: "
    if "quota" in prompt:
        raise ValueError("the quota is used up")
    if "stall" in prompt:
        hang("the stream")
    yield "é🙂" * 1000
    yield {"type": "usage", "usage": {"promptTokens": 12}}


@plugin.tool("shout", "Shouts.", {"type": "object"}, read_only=True)
def shout(arguments: Json) -> str:
    if not arguments["text"]:
        raise ValueError("nothing to shout")
    return str(arguments["text"]).upper()


plugin.mention("ticket", lambda query: [{"id": query + "2"}], lambda n: {"text": f"Ticket {n}"})


@plugin.action("ask", "Ask")
def ask(_: dict[str, str]) -> str:
    try:
        answers = [
            "yes" if plugin.confirm("Sure?") else "no",
            plugin.input("Name?"),
            plugin.select("Way?", ["north", "south"]),
            *plugin.multiselect("Days?", ["mon", "tue"]),
        ]
    except Dismissed:
        return "dismissed"
    return " ".join(answers)


@plugin.action("spell", "Spell")
def spell(args: dict[str, str]) -> str:
    try:
        document = plugin.read_document(args["uri"])
    except HostError as error:
        raise ValueError(f"reason {error.reason}") from error
    start = document["text"].index("thw")
    at = range_of(document["text"], start, start + 3)
    answer = plugin.complete("Spell it", attach=[{"uri": args["uri"], "range": at}], max_tokens=9)
    edits: list[TextEdit] = [{"range": at, "newText": answer["text"]}]
    if "propose" in args:
        plugin.propose_edit(document, "Spelling", edits)
    else:
        plugin.publish_diagnostics(
            document,
            [
                {
                    "range": at,
                    "severity": "warn",
                    "message": "typo",
                    "fix": {"title": "Respell", "edits": edits},
                }
            ],
        )
    return answer["model"]


plugin.serve()
