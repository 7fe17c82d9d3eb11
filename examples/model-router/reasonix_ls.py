"""The Python SDK for reasonix-ls and Reasonix sidecars. Python 3.9 or later; MIT licence.

Make a Plugin, register handlers with its decorators, and call serve(). What is registered is
what the handshake declares, less anything that the host lacks. Each request runs on a thread
of its own; watchers run one at a time, in order. FakeHost drives a plugin in a unit test.

Payloads are dictionaries with the protocol's own keys. An empty member may be absent.
"""

from __future__ import annotations

import base64
import hashlib
import inspect
import itertools
import json
import os
import queue
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Literal, TypedDict, TypeVar, Union, cast

Json = dict[str, Any]
Severity = Literal["info", "warn", "error"]


class Position(TypedDict):
    """Counts from 0, and in UTF-16 code units within a line; see range_of."""

    line: int
    character: int


class Range(TypedDict):
    start: Position
    end: Position


class TextEdit(TypedDict):
    range: Range
    newText: str


class Fix(TypedDict):
    title: str
    edits: list[TextEdit]


class Diagnostic(TypedDict, total=False):
    """Only fix may be left out."""

    range: Range
    severity: Severity
    message: str
    fix: Fix


class Document(TypedDict):
    uri: str
    text: str
    version: int
    languageId: str
    changes: list[Range]


class Attachment(TypedDict, total=False):
    uri: str
    range: Range


class Message(TypedDict, total=False):
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    name: str
    images: list[str]
    reasoning_content: str
    reasoning_signature: str
    tool_calls: list[Json]
    tool_call_id: str


class Request(TypedDict, total=False):
    messages: list[Message]
    tools: list[Json]
    maxTokens: int
    temperature: float
    responseFormat: Json


class Usage(TypedDict, total=False):
    promptTokens: int
    completionTokens: int
    totalTokens: int
    cacheHitTokens: int
    cacheMissTokens: int
    reasoningTokens: int
    finishReason: str


class Completion(TypedDict):
    text: str
    model: str
    usage: Usage


class Source(TypedDict, total=False):
    """A file whose text a request may hold. With via "unknown" there is no uri."""

    uri: str
    via: str


class InferenceRequest(TypedDict, total=False):
    callId: str
    conversationId: str
    plugin: str
    purpose: str
    model: str
    uri: str
    sources: list[Source]
    pin: bool
    request: Request


class InferenceDone(TypedDict, total=False):
    callId: str
    purpose: str
    model: str
    plugin: str
    sources: list[Source]
    outcome: Literal["done", "blocked", "failed", "stopped"]
    blockedBy: str
    usage: Usage
    estimated: bool
    cost: dict[str, float]
    millis: int


class Ruling(TypedDict, total=False):
    """What replace and block return. Only permission.decision takes allow and deny."""

    decision: Literal["continue", "replace", "block", "allow", "deny"]
    reason: str
    replacement: Mapping[str, object]


class HostError(Exception):
    """A call failed. reason is the protocol's name for the cause, if it has one."""

    def __init__(self, message: str, reason: str = "", code: int = -32000) -> None:
        super().__init__(message)
        self.reason, self.code = reason, code


class Unsupported(Exception):
    """This host lacks the feature that a call needs, as Reasonix does."""


class Dismissed(Exception):
    """The user left a question unanswered. "No" is an answer."""


class Cancelled(Exception):
    """The handler was cancelled, or the plugin is stopping."""


def replace(payload: Mapping[str, object]) -> Ruling:
    """Pass this payload on instead. It must be whole: what it leaves out becomes empty."""
    return {"decision": "replace", "replacement": payload}


def block(reason: str) -> Ruling:
    """Stop the operation. The user sees the reason."""
    return {"decision": "block", "reason": reason}


def range_of(text: str, start: int, end: int) -> Range:
    """Return the range of text[start:end]."""

    def position(index: int) -> Position:
        lines = re.split(r"\r\n|\r|\n", text[:index])
        return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}

    return {"start": position(start), "end": position(end)}


def cancellation() -> threading.Event:
    """Return the event that is set once the host no longer wants this handler's answer."""
    return _cancellation.get(None) or threading.Event()


_cancellation: ContextVar[threading.Event] = ContextVar("cancellation")
_Interceptor = TypeVar("_Interceptor", bound=Callable[[Any], Union[Ruling, None]])
_Watcher = TypeVar("_Watcher", bound=Callable[[Any], None])
_Action = TypeVar("_Action", bound=Callable[[dict[str, str]], Union[str, None]])
_Tool = TypeVar("_Tool", bound=Callable[[Any], str])
_Provider = TypeVar("_Provider", bound=Callable[[Request], Iterable[Union[str, Json]]])
_Hook = TypeVar("_Hook", bound=Callable[[], None])
_Handler = TypeVar("_Handler", bound=Callable[..., Any])

_MAX_FRAME = 8 << 20
_MAX_PIECE = _MAX_FRAME // 8  # fits a frame even if every character is escaped
_GRACE = 0.25  # seconds; a host kills the process 0.75 s after it closes stdin
_FAILURES = (Exception, SystemExit)  # sys.exit() in a handler would end only its thread, in silence
_FEATURES = ("provenance", "model", "documents", "mentions")


def _present(**members: object) -> Json:
    """Leave out the members that are None, since a host refuses null."""
    return {name: value for name, value in members.items() if value is not None}


def _describe(error: BaseException) -> str:
    bare = isinstance(error, (KeyError, SystemExit))  # their text is only a key or a status
    return (repr(error) if bare else str(error).strip() or type(error).__name__)[:2048]


def _encode(message: Json) -> bytes:
    line = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, allow_nan=False)
    frame = line.encode(errors="replace") + b"\n"
    if len(frame) > _MAX_FRAME:
        raise HostError("the message exceeds the frame limit of 8 MiB", "frame_too_large")
    return frame


class _Connection:
    """JSON-RPC with the host: calls, replies, cancellation and the queue of events."""

    def __init__(self, write: Callable[[bytes], None]) -> None:
        self.write = write
        self.report: Callable[[BaseException], None] = lambda _: traceback.print_exc()
        self.stopped = threading.Event()
        self._ids = itertools.count(1)
        self._changed = threading.Condition()  # guards the next two
        self._answers: dict[int, Json | None] = {}
        self._running: dict[object, threading.Event] = {}
        self._events: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self.start(self._run_events)

    def send(self, **message: object) -> None:
        self.write(_encode(message))

    def call(self, method: str, params: Json) -> Json:
        number, cancelled = next(self._ids), cancellation()

        def abandoned() -> bool:
            return cancelled.is_set() or self.stopped.is_set()

        with self._changed:
            self._answers[number] = None
        try:
            if not abandoned():
                self.send(id=number, method=method, params=params)
            with self._changed:
                self._changed.wait_for(lambda: self._answers[number] or abandoned())
        finally:
            with self._changed:
                answer = self._answers.pop(number)
        if answer is None:
            raise Cancelled(f"{method} was cancelled")
        if error := answer.get("error"):
            reason = (error.get("data") or {}).get("reason", "")
            raise HostError(error["message"], reason, error["code"])
        return cast(Json, answer["result"])

    def deliver(self, response: Json) -> None:
        with self._changed:
            if response.get("id") in self._answers:
                self._answers[response["id"]] = response
                self._changed.notify_all()

    def reply(self, number: object, work: Callable[[], object]) -> None:
        try:
            frame = _encode({"id": number, "result": work()})
        except _FAILURES as error:
            if not isinstance(error, (HostError, Unsupported, Dismissed, Cancelled)):
                traceback.print_exc()
            known = error if isinstance(error, HostError) and error.reason else None
            code, reason = (known.code, known.reason) if known else (-32603, "internal")
            data = {"reason": reason, "retryable": reason == "internal"}
            fault = {"code": code, "message": _describe(error), "data": data}
            frame = _encode({"id": number, "error": fault})
        self.write(frame)

    def start(self, work: Callable[[], object], key: object = None) -> threading.Thread:
        """Run work on a thread, which cancel(key) reaches as soon as this returns."""
        cancelled = threading.Event()
        key = key or cancelled
        with self._changed:
            self._running[key] = cancelled

        def run() -> None:
            _cancellation.set(cancelled)
            self._guard(work)
            with self._changed:
                self._running.pop(key, None)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def cancel(self, key: object) -> bool:
        with self._changed:
            cancelled = self._running.get(key)
            if cancelled:
                cancelled.set()
                self._changed.notify_all()
        return cancelled is not None

    def enqueue(self, work: Callable[[], object]) -> None:
        self._events.put(work)

    def drain(self, seconds: float) -> bool:
        """Wait for the events so far, and report whether all were handled in time."""
        done = threading.Event()
        self.enqueue(done.set)
        return done.wait(seconds)

    def stop(self) -> None:
        with self._changed:
            self.stopped.set()
            for cancelled in self._running.values():
                cancelled.set()
            self._changed.notify_all()
        self.enqueue(lambda: None)

    def _run_events(self) -> None:
        while not self.stopped.is_set():
            self._guard(self._events.get())

    def _guard(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Cancelled:
            pass
        except _FAILURES as error:
            self.report(error)

    def payload(self, params: Json) -> Any:
        """Return the payload of an intercept or event, fetched once if the host sent a ref."""
        for ref in params.get("externalized") or []:
            data = bytearray()
            offset: int | None = 0
            while offset is not None:
                where = {"contentRef": ref["contentRef"], "offset": offset}
                page = self.call("host/content/read", where)
                data += base64.b64decode(page["dataBase64"])
                offset = page.get("nextOffset")
            if hashlib.sha256(data).hexdigest() != ref["sha256"]:
                raise HostError(f"{ref['contentRef']} does not match its SHA-256")
            params.update(payload=json.loads(data.decode(errors="replace")), externalized=None)
        return params["payload"]


class Plugin:
    """A sidecar. Register its handlers before serve(); its other methods suit any thread."""

    def __init__(self) -> None:
        self.name = os.environ.get("REASONIX_PLUGIN_NAME") or "sidecar"
        self.workspace_root = ""  # set by the handshake
        self._editor = os.environ.get("REASONIX_HOST") == "reasonix-ls"
        self._features = os.environ.get("REASONIX_HOST_FEATURES", "").split(",")
        self._handlers: dict[tuple[str, str], Callable[..., Any]] = {}
        self._subscriptions: list[str] = []
        self._slots: list[str] = []
        self._actions: list[Json] = []
        self._tools: list[Json] = []
        self._models: list[Json] = []
        self._schemes: list[str] = []
        self._session: Json = {}
        self._ready: _Connection | None = None
        self._stopping = threading.Lock()

    # What the host may ask.

    def intercept(self, point: str, slot: str = "") -> Callable[[_Interceptor], _Interceptor]:
        """Rule on a point's payload; None passes it on. With a slot, rule as its owner."""
        (self._slots if slot else self._subscriptions).append(slot or point)
        return self._register("intercept", point)

    def on(self, point: str) -> Callable[[_Watcher], _Watcher]:
        """Watch a point's payload without holding it up."""
        self._subscriptions.append(point)
        return self._register("event", point)

    def action(self, action_id: str, label: str) -> Callable[[_Action], _Action]:
        """Offer an action, given uri, startLine and endLine. The user sees its result or error."""
        self._actions.append({"actionId": action_id, "label": label})
        return self._register("action", action_id)

    def form(self, surface_id: str) -> Callable[[_Watcher], _Watcher]:
        """Take the answers to a published form, by field key."""
        return self._register("form", surface_id)

    def tool(
        self, name: str, description: str, schema: Json, read_only: bool = False
    ) -> Callable[[_Tool], _Tool]:
        """Offer the model a tool, given its arguments. The model sees its result or error."""
        spec = {"name": name, "description": description, "inputSchema": schema}
        self._tools.append({**spec, "readOnly": read_only})
        return self._register("tool", name)

    def model(self, name: str, **descriptor: object) -> Callable[[_Provider], _Provider]:
        """Serve the model "PROVIDER/MODEL". The handler yields text, or chunks of any type."""
        ref = f"plugin/{self.name}/{name}"
        self._models.append({"ref": ref, **descriptor})
        return self._register("model", ref)

    def mention(
        self, scheme: str, suggest: Callable[[str], list[Json]], resolve: Callable[[str], Json]
    ) -> None:
        """Serve @scheme:id. suggest(query) lists {id, detail?}; resolve(id) gives {text, uri?}."""
        self._schemes.append(scheme)
        self._register("suggest", scheme)(suggest)
        self._register("resolve", scheme)(resolve)

    def on_start(self, handler: _Hook) -> _Hook:
        """Run once the plugin may call the host. It holds nothing up."""
        return self._register("start", "")(handler)

    def on_stop(self, handler: _Hook) -> _Hook:
        """Clean up at shutdown or at the end of input. It cannot call the host."""
        return self._register("stop", "")(handler)

    def _register(self, kind: str, name: str) -> Callable[[_Handler], _Handler]:
        if callable(name):
            raise TypeError('this decorator needs its arguments, as in @plugin.on("POINT")')

        def register(handler: _Handler) -> _Handler:
            if inspect.iscoroutinefunction(handler) or inspect.isasyncgenfunction(handler):
                raise TypeError(f"the {kind} handler {name!r} is async; use a plain def")
            if (kind, name) in self._handlers:
                raise ValueError(f"the {kind} handler {name!r} is registered twice")
            self._handlers[kind, name] = handler
            return handler

        return register

    # What the plugin may ask of the host.

    def supports(self, feature: str) -> bool:
        """Report whether the host has provenance, model, documents or mentions."""
        return self._editor and feature in self._features

    def complete(
        self,
        messages: str | Sequence[Message],
        *,
        attach: Sequence[Attachment] | None = None,
        sources: Sequence[str] | None = None,
        max_tokens: int | None = None,
        response_format: str | None = None,
    ) -> Completion:
        """Ask the user's model. Name in sources each file whose text is in the messages."""
        params = _present(
            messages=[{"role": "user", "content": messages}]
            if isinstance(messages, str)
            else messages,
            attach=attach,
            sources=sources,
            maxTokens=max_tokens,
            responseFormat={"type": response_format} if response_format else None,
        )
        return cast(Completion, self._call("host/model/complete", params, "model"))

    def read_document(self, uri: str, *, changes: bool = False) -> Document:
        """Read a file as the editor has it. With changes, also list its uncommitted lines."""
        read = self._call("host/document/read", {"uri": uri, "changes": changes}, "documents")
        return cast(Document, {"changes": [], **read, "uri": uri})

    def propose_edit(self, document: Document, title: str, edits: Sequence[TextEdit]) -> str:
        """Put edits of a document, as it was read, up for review. Return the proposal's id."""
        params = {"uri": document["uri"], "version": document["version"], "title": title}
        answer = self._call("host/edit/propose", {**params, "edits": edits}, "documents")
        return str(answer["proposalId"])

    def publish_diagnostics(self, document: Document, items: Sequence[Diagnostic]) -> bool:
        """Replace this plugin's diagnostics of a document. Report whether the host took them."""
        params = {"uri": document["uri"], "version": document["version"], "items": items}
        return bool(self._call("host/diagnostics/publish", params, "documents")["accepted"])

    def publish(self, kind: str, payload: Json, surface_id: str = "") -> None:
        """Show a status, card, panel or form, or replace the one with the same id."""
        surface = {"surfaceId": surface_id or kind, "payload": payload, **self._session}
        kind = "card" if kind == "panel" and not self._editor else kind
        answer = self._call("host/ui/publish", {**surface, "kind": kind})
        if not answer["accepted"]:
            raise HostError(f"the host did not accept the surface {surface['surfaceId']!r}")

    def notify(self, title: str, body: str | None = None, severity: Severity = "info") -> None:
        """Show a message once."""
        self.publish("notification", _present(title=title, body=body, severity=severity))

    def ask(self, message: str, fields: Sequence[Json]) -> Json:
        """Put a form to the user. Return the answers by field key, or raise Dismissed."""
        kind = fields[0]["kind"] if len(fields) == 1 else "input"
        form = {"message": message, "fields": fields}
        question = {"surfaceId": "question", "kind": kind, "payload": form, **self._session}
        answer = self._call("host/ui/request", question)
        if answer["cancelled"] or not answer.get("values"):
            raise Dismissed("the question was dismissed")
        return cast(Json, answer["values"])

    def confirm(self, question: str) -> bool:
        return cast(bool, self._ask_one("confirm", question))

    def input(self, question: str) -> str:
        return cast(str, self._ask_one("input", question))

    def select(self, question: str, options: Sequence[str]) -> str:
        return cast(str, self._ask_one("select", question, options))

    def multiselect(self, question: str, options: Sequence[str]) -> list[str]:
        return cast("list[str]", self._ask_one("multiselect", question, options))

    def _ask_one(self, kind: str, question: str, options: Sequence[str] | None = None) -> object:
        field = _present(key="value", kind=kind, label=question, options=options)
        return self.ask(question, [field])["value"]

    def _call(self, method: str, params: Json, feature: str = "") -> Json:
        if feature and not self.supports(feature):
            raise Unsupported(f'{method} is unsupported: this host lacks the feature "{feature}"')
        if self._ready is None:
            raise HostError(f"{method}: the handshake is not over; call from on_start or later")
        return self._ready.call(method, params)

    # The connection.

    def serve(self) -> None:
        """Serve on stdin and stdout until the host stops. print() then goes to the host's log."""
        # A child process inherits descriptors 0 and 1, and must not read or write frames.
        frames_in, frames_out = os.dup(0), os.dup(1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        writing, done = threading.Lock(), threading.Event()

        def write(frame: bytes) -> None:
            with writing:
                rest = memoryview(frame)
                while rest:
                    rest = rest[os.write(frames_out, rest) :]

        def read() -> None:
            try:
                with open(frames_in, "rb") as lines:
                    for line in lines:
                        self._read_line(host, line, done.set)
            finally:
                self._stop(host, _GRACE)
                done.set()

        host = _Connection(write)
        host.start(read)
        done.wait()

    def _read_line(self, host: _Connection, line: bytes, finish: Callable[[], None]) -> None:
        try:
            message = json.loads(line.decode(errors="replace"))
            method, params = message.get("method"), message.get("params") or {}
        except (ValueError, AttributeError):
            print("skipped a line that is not JSON-RPC", file=sys.stderr)
            return
        if method is None:
            host.deliver(message)
        elif "id" not in message:
            self._notified(host, method, params)
        elif method == "extension/shutdown":

            def shut_down() -> None:
                self._stop(host, params.get("timeoutMillis", 2000) / 2000)
                host.reply(message["id"], lambda: {"accepted": True})
                finish()

            host.start(shut_down)
        else:
            self._requested(host, message["id"], method, params)

    def _stop(self, host: _Connection, seconds: float) -> None:
        """Give queued events some seconds, cancel the rest, and run on_stop, all just once."""
        with self._stopping:
            if not host.stopped.is_set():
                host.drain(seconds)
                host.stop()
                host.start(self._handlers.get(("stop", ""), lambda: None)).join(seconds)

    def _notified(self, host: _Connection, method: str, params: Json) -> None:
        if method == "extension/initialized":
            self._ready = host
            host.start(self._handlers.get(("start", ""), lambda: None))
        elif method == "extension/intercept/cancel":
            host.cancel(("intercept", params.get("seq")))
        elif method == "extension/event":
            self._watch(host, params)

    def _watch(self, host: _Connection, params: Json) -> None:
        watcher = self._handlers.get(("event", params["event"]))
        if watcher is None:
            return
        # The host keeps only its latest objects, so the fetch can't wait for its turn.
        fetch = host.start(lambda: host.payload(params)) if params.get("externalized") else None

        def handle() -> None:
            if fetch:
                fetch.join()
            watcher(host.payload(params))

        host.enqueue(handle)

    def _requested(self, host: _Connection, number: object, method: str, params: Json) -> None:
        if method == "extension/provider/stream/open":
            host.start(lambda: self._stream(host, number, params), ("stream", params["streamId"]))
            return
        key = ("intercept", params.get("seq")) if method == "extension/intercept" else object()
        host.start(lambda: host.reply(number, lambda: self._answer(host, method, params)), key)
        if not self._editor and params.get("timeoutMillis"):  # Reasonix sends no cancellation
            timer = threading.Timer(params["timeoutMillis"] / 1000, host.cancel, [key])
            timer.daemon = True
            timer.start()

    def _handler(self, kind: str, name: str) -> Callable[..., Any]:
        if (kind, name) not in self._handlers:
            raise HostError(f"this plugin has no {kind} handler {name!r}", "invalid_params", -32602)
        return self._handlers[kind, name]

    def _answer(self, host: _Connection, method: str, params: Json) -> object:
        if method == "extension/initialize":
            return self._declare(params)
        if method == "extension/intercept":
            return self._intercept(host, params)
        if method == "extension/provider/catalog":
            return {"providers": self._models}
        if method == "extension/provider/stream/cancel":
            return {"cancelled": host.cancel(("stream", params["streamId"]))}
        if method == "extension/ui/action":
            action = self._handler("action", params["actionId"])
            try:
                return _present(accepted=True, message=action(params.get("args") or {}))
            except _FAILURES as error:
                traceback.print_exc()
                return {"accepted": False, "message": _describe(error)}
        if method == "extension/ui/submit":
            self._handler("form", params["surfaceId"])(params["values"])
            return {"accepted": True}
        if method == "extension/tool/call":
            tool = self._handler("tool", params["name"])
            try:
                return {"content": tool(params["arguments"])}
            except _FAILURES as error:
                traceback.print_exc()
                return {"content": _describe(error), "isError": True}
        if method == "extension/mention/suggest":
            return {"items": self._handler("suggest", params["scheme"])(params.get("query", ""))}
        if method == "extension/mention/resolve":
            return self._handler("resolve", params["scheme"])(params["id"])
        raise HostError(f"this plugin does not serve {method}", "unknown_method", -32601)

    def _declare(self, hello: Json) -> Json:
        major = hello["protocolVersion"].partition(".")[0]
        if major not in ("1", "2"):
            raise HostError("this plugin speaks protocols 1 and 2", "unsupported_version")
        session, manifest = hello["session"], hello.get("manifest", {})
        self.workspace_root = session["workspaceRoot"]
        self._session = {key: session[key] for key in ("sessionId", "generation")}
        if major == "1":
            for descriptor in self._models:
                descriptor.pop("inputModalities", None)
        tools = [tool["name"] for tool in self._tools]
        lists: Json = {
            "subscriptions": [p for p in dict.fromkeys(self._subscriptions) if self._fires(p)],
            "replaces": list(dict.fromkeys(self._slots)),
            "providers": self._models,
            "uiActions": self._actions,
            "tools": [name for name in tools if self._editor or name in manifest.get("tools", [])],
            "toolSpecs": self._editor and self._tools,
            "mentions": self.supports("mentions") and self._schemes,
            "provides": major == "2" and manifest.get("provides"),
        }
        return {
            "protocolVersion": major,
            "name": self.name,
            "version": os.environ.get("REASONIX_PLUGIN_VERSION") or "0.0.0",
            "stateSchemaVersion": 0,
            **{name: members for name, members in lists.items() if members},
        }

    def _fires(self, point: str) -> bool:
        """Report whether the host has a point. Only Reasonix's own have a dot."""
        if point == "InferenceDone":
            return self.supports("provenance")
        return self._editor or "." in point

    def _intercept(self, host: _Connection, params: Json) -> object:
        point = params["event"]
        has_event = "." in point and point != "input.receive"
        if not has_event and ("event", point) in self._handlers:
            payload = json.loads(json.dumps(host.payload(params)))  # the watcher's own copy
            self._watch(host, {"event": point, "payload": payload})
        handler = self._handlers.get(("intercept", point))
        return (handler and handler(host.payload(params))) or {"decision": "continue"}

    def _stream(self, host: _Connection, number: object, params: Json) -> None:
        host.reply(number, lambda: {"accepted": True})
        echo = _present(**{key: params.get(key) for key in ("streamId", "generation", "epoch")})
        end, cancelled = {"streamId": params["streamId"], "lastSeq": 0}, cancellation()
        try:
            answer = self._handler("model", params["providerRef"])(params["request"])
            for seq, chunk in enumerate(_chunks(answer), params["seqBase"]):
                if cancelled.is_set():
                    break
                numbered = {**echo, "seq": seq, "chunk": chunk}
                host.send(method="extension/provider/stream/chunk", params=numbered)
                end["lastSeq"] = seq
        except _FAILURES as error:
            if not cancelled.is_set():
                traceback.print_exc()
                end["error"] = _describe(error)
        if cancelled.is_set():
            end["interrupted"] = True
        host.send(method="extension/provider/stream/end", params=end)


def _chunks(answer: Iterable[str | Json]) -> Iterable[Json]:
    for part in answer:
        if isinstance(part, str):
            for start in range(0, len(part), _MAX_PIECE):
                yield {"type": "text", "text": part[start : start + _MAX_PIECE]}
        else:
            yield part


class FakeHost:
    """Plays reasonix-ls, or with reasonix=True Reasonix, to a plugin in this process.

    It records what the plugin sends, and checks no range, version or manifest. To answer a
    method otherwise, or to fail it with HostError, put a function in its place in serves.
    """

    def __init__(self, plugin: Plugin, *, reasonix: bool = False, root: str = "") -> None:
        self.documents: dict[str, str] = {}  # text by URI; all of it counts as changed
        self.replies: list[str] = []  # what the model says, in turn
        self.answers: list[object] = []  # what the user answers, in turn; then they dismiss
        self.serves: dict[str, Callable[[Json], Json]] = {
            "host/model/complete": self._complete,
            "host/document/read": self._read,
            "host/edit/propose": lambda _: {"proposalId": "proposal"},
            "host/diagnostics/publish": lambda _: {"accepted": True},
            "host/ui/publish": lambda _: {"accepted": True},
            "host/ui/request": self._ask,
        }
        self._plugin = plugin
        self._sent: list[Json] = []
        self._errors: list[BaseException] = []
        self._seq = itertools.count(1)
        self._sidecar = _Connection(self._receive)
        self._sidecar.report = self._errors.append
        self._host = _Connection(
            lambda line: plugin._read_line(self._sidecar, line, self._host.stop)
        )
        plugin._editor, plugin._features = not reasonix, list(_FEATURES)
        session = {"sessionId": "test", "generation": 1, "workspaceRoot": root or os.getcwd()}
        hello = {"protocolVersion": "2", "session": session}
        self.declaration = self.request("extension/initialize", hello)
        self._host.send(method="extension/initialized", params={})

    def request(self, method: str, params: Json) -> Json:
        """Send any request. Return its result once the watchers are idle, or raise HostError."""
        result = self._host.call(method, params)
        self._settle()
        return result

    def intercept(self, point: str, payload: Mapping[str, object]) -> Json:
        params = {"event": point, "seq": next(self._seq), "payload": payload}
        return self.request("extension/intercept", params)

    def event(self, point: str, payload: Mapping[str, object]) -> None:
        """Send an event and wait for its watcher, whose error is raised here."""
        self._host.send(method="extension/event", params={"event": point, "payload": payload})
        self._settle()

    def action(self, action_id: str, **args: str) -> Json:
        return self.request("extension/ui/action", {"actionId": action_id, "args": args})

    def tool(self, name: str, **arguments: object) -> Json:
        return self.request("extension/tool/call", {"name": name, "arguments": arguments})

    def sent(self, method: str) -> list[Json]:
        """Return the params of each message of that method that the plugin has sent."""
        return [message["params"] for message in self._sent if message["method"] == method]

    def close(self) -> None:
        self._plugin._stop(self._sidecar, 60)
        self._host.stop()

    def _settle(self) -> None:
        if not self._sidecar.drain(60):
            raise TimeoutError("a watcher is still running after a minute")
        if self._errors:
            raise self._errors.pop(0)

    def _receive(self, line: bytes) -> None:
        message = json.loads(line)
        if "method" not in message:
            self._host.deliver(message)
            return
        self._sent.append(message)
        if "id" in message:
            serve = self.serves[message["method"]]
            self._host.reply(message["id"], lambda: serve(message["params"]))

    def _complete(self, _: Json) -> Json:
        if not self.replies:
            raise HostError("FakeHost.replies is empty")
        return {"text": self.replies.pop(0), "model": "fake/model", "usage": {}}

    def _read(self, params: Json) -> Json:
        if params["uri"] not in self.documents:
            raise HostError(f"FakeHost.documents lacks {params['uri']}")
        text = self.documents[params["uri"]]
        changes = [range_of(text, 0, len(text))] if params["changes"] else []
        return {"text": text, "version": 1, "languageId": "plaintext", "changes": changes}

    def _ask(self, params: Json) -> Json:
        keys = [field["key"] for field in params["payload"]["fields"]]
        values = {key: self.answers.pop(0) for key in keys if self.answers}
        return {"cancelled": not values, "values": values}
