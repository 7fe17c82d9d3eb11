"""Runs the router as a process, as its manifest says to, and plays the host."""

import base64
import hashlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent
CONTINUE = {"decision": "continue"}


def inference(purpose="chat", uri=None, text="hi"):
    request = {"messages": [{"role": "user", "content": text}], "tools": [], "maxTokens": 0}
    where = {"uri": uri} if uri else {}
    return {"purpose": purpose, "model": "acme/big", "request": request, **where}


class RouterTest(unittest.TestCase):
    def start(self, rules=None, host="reasonix-ls"):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.rules = Path(folder.name, "rules.json")
        self.rules.write_text(json.dumps({"rules": rules}), encoding="utf-8-sig")
        path = "" if rules is None else str(self.rules)
        runtime = json.loads((ROOT / "reasonix-plugin.json").read_bytes())["runtime"]
        args = [arg.replace("${REASONIX_PLUGIN_ROOT}", str(ROOT)) for arg in runtime["args"]]
        self.process = subprocess.Popen(
            [runtime["command"], *args],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "REASONIX_HOST": host, "MODEL_ROUTER_RULES": path},
        )
        self.addCleanup(self.stop)
        declaration = self.call("extension/initialize", {"protocolVersion": "1"})["result"]
        self.send(method="extension/initialized", params={})
        return declaration

    def stop(self):
        self.process.communicate(timeout=60)
        self.assertEqual(self.process.returncode, 0)

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def call(self, method, params):
        self.send(id=1, method=method, params=params)
        return self.receive()

    def intercept(self, payload, **more):
        params = {"event": "InferenceRequest", "payload": payload, **more}
        return self.call("extension/intercept", params)

    def test_shipped_rules_change_nothing(self):
        self.assertEqual(self.start()["subscriptions"], ["InferenceRequest"])
        self.assertEqual(self.intercept(inference())["result"], CONTINUE)

    def test_under_reasonix_it_subscribes_to_nothing_and_shuts_down(self):
        self.assertEqual(self.start(host="")["subscriptions"], [])
        self.assertEqual(self.call("other", {})["error"]["code"], -32601)
        self.assertEqual(self.call("extension/shutdown", {})["result"], {"accepted": True})
        self.assertEqual(self.process.wait(timeout=60), 0)

    def test_first_matching_rule_wins(self):
        self.start(
            [
                {"file": "my notes/**/*.md", "model": "local/a"},
                {"purpose": "completion", "max_chars": 5, "model": "acme/small"},
                {"min_chars": 10, "model": "acme/long"},
            ]
        )
        for payload, model in [
            (inference("completion", "file:///p/my%20notes/a.md"), "local/a"),
            (inference(uri="file:///p/my%20notes/x/y/a.md"), "local/a"),
            (inference(uri="file:///p/not-my%20notes/a.md"), None),
            (inference("completion", text="héllo"), "acme/small"),
            (inference("completion", text="x" * 6), None),
            (inference(text="x" * 10), "acme/long"),
        ]:
            with self.subTest(payload=payload):
                routed = {"decision": "replace", "replacement": {**payload, "model": model}}
                self.assertEqual(self.intercept(payload)["result"], routed if model else CONTINUE)

    def test_a_broken_file_blocks_until_it_is_fixed(self):
        self.start([])
        for text, cause in [
            ('{"rules": [\n,]}', "line 2"),
            ("[]", '"rules" list'),
            ('{"rules": [{"model": "a/b", "glob": "*"}]}', 'rule 1: unknown key "glob"'),
            ('{"rules": [{"model": "a/b", "min_chars": "1"}]}', "whole number"),
            ('{"rules": [{"model": "a/b", "purpose": "ask"}]}', "must be one of"),
        ]:
            self.rules.write_text(text)
            result = self.intercept(inference())["result"]
            self.assertEqual(result["decision"], "block")
            self.assertIn(cause, result["reason"])
        self.rules.write_text('{"rules": []}')
        self.assertEqual(self.intercept(inference())["result"], CONTINUE)

    def by_ref(self, data, digest):
        ref = {"jsonPointer": "/payload", "contentRef": "r", "sha256": digest}
        message = self.intercept(None, externalized=[ref])
        self.send(id=2, method="other", params={})  # arrives while the router waits for a page
        while message.get("method") == "host/content/read":
            start = message["params"]["offset"]
            end = start + 262144
            page = {"dataBase64": base64.b64encode(data[start:end]).decode()}
            more = {"nextOffset": end} if end < len(data) else {}
            self.send(id=message["id"], result={**page, **more})
            message = self.receive()
        self.assertEqual(self.receive()["id"], 2)
        return message

    def test_content_ref(self):
        self.start([{"min_chars": 100000, "model": "acme/long"}])
        payload = inference(text="€" * 100000)
        data = json.dumps(payload, ensure_ascii=False).encode()
        result = self.by_ref(data, hashlib.sha256(data).hexdigest())["result"]
        self.assertEqual(result["replacement"], {**payload, "model": "acme/long"})
        self.assertIn("SHA-256", self.by_ref(data, "0" * 64)["error"]["message"])
