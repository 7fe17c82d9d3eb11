"""The sidecar's end of the Extension Protocol, one request at a time."""

from __future__ import annotations

import base64
import hashlib
import json
from collections import deque
from typing import Any, BinaryIO

Json = dict[str, Any]


class WireError(Exception):
    """The host refused a call, or sent content that fails its check."""


class Wire:
    """JSON-RPC messages as lines of UTF-8."""

    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        """Read the host's messages from source, and write to sink."""
        self._source = source
        self._sink = sink
        self._backlog: deque[Json] = deque()
        self._last_id = 0

    def send(self, message: Json) -> None:
        """Write one message."""
        line = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False)
        self._sink.write(line.encode(errors="replace") + b"\n")
        self._sink.flush()

    def receive(self) -> Json:
        """Return the next message, or raise EOFError when the host is gone."""
        return self._backlog.popleft() if self._backlog else self._read()

    def call(self, method: str, params: Json) -> Json:
        """Call the host. Its own requests wait in the backlog meanwhile."""
        self._last_id += 1
        self.send({"id": self._last_id, "method": method, "params": params})
        while True:
            message = self._read()
            if "method" in message:
                self._backlog.append(message)
            elif message.get("id") == self._last_id:
                if "error" in message:
                    raise WireError(f"{method}: {message['error']['message']}")
                result: Json = message["result"]
                return result

    def payload(self, params: Json) -> Json:
        """Return an intercept's payload, fetching it if the host sent a ref."""
        refs = params.get("externalized")
        payload: Json = json.loads(self._fetch(refs[0])) if refs else params["payload"]
        return payload

    def _fetch(self, ref: Json) -> bytes:
        data, offset = b"", 0
        while True:
            where = {"contentRef": ref["contentRef"], "offset": offset}
            page = self.call("host/content/read", where)
            data += base64.b64decode(page["dataBase64"])
            if "nextOffset" not in page:
                break
            offset = page["nextOffset"]
        if hashlib.sha256(data).hexdigest() != ref["sha256"]:
            raise WireError(f"{ref['contentRef']} does not match its SHA-256")
        return data

    def _read(self) -> Json:
        for line in self._source:
            if line.strip():
                message: Json = json.loads(line.decode(errors="replace"))
                return message
        raise EOFError
