import json
import os
import tempfile
import unittest
from pathlib import Path

from audit import create
from reasonix_ls import FakeHost, Unsupported

CALL = {"callId": "c1", "purpose": "chat", "model": "acme/big", "outcome": "done", "millis": 12}


class AuditTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "logs", "audit.jsonl")
        self.host = FakeHost(create(self.path), root="/p")
        self.addCleanup(self.host.close)

    def test_each_call_is_one_line(self):
        sources = [
            {"uri": "file:///p/b", "via": "tool"},
            {"uri": "file:///p/b", "via": "mention"},
            {"uri": "file:///p/a", "via": "tool"},
            {"via": "unknown"},
        ]
        usage = {"promptTokens": 7, "completionTokens": 2}
        self.host.event(
            "InferenceDone", {**CALL, "sources": sources, "usage": usage, "cost": {"USD": 0.5}}
        )
        self.host.event("InferenceDone", {**CALL, "outcome": "blocked", "blockedBy": "a\nb"})
        done, blocked = map(json.loads, self.path.read_text().splitlines())
        self.assertEqual(done["files"], ["file:///p/a", "file:///p/b"])
        keys = ("workspace", "model", "unknownSource", "promptTokens", "completionTokens", "cost")
        self.assertEqual([done[key] for key in keys], ["/p", "acme/big", True, 7, 2, {"USD": 0.5}])
        self.assertEqual((blocked["outcome"], blocked["blockedBy"]), ("blocked", "a\nb"))
        if os.name == "posix":
            self.assertEqual(self.path.stat().st_mode & 0o777, 0o600)

    def test_no_call_is_made_while_the_log_cannot_be_opened(self):
        self.path.mkdir(parents=True)
        self.assertIn("can't be written", self.host.intercept("InferenceRequest", {})["reason"])
        self.path.rmdir()
        self.assertEqual(self.host.intercept("InferenceRequest", {}), {"decision": "continue"})

    def test_reasonix_is_offered_and_asked_nothing_that_it_lacks(self):
        self.assertEqual(len(self.host.declaration["subscriptions"]), 2)
        plugin = create(self.path)
        self.assertNotIn("subscriptions", FakeHost(plugin, reasonix=True).declaration)
        self.assertRaisesRegex(Unsupported, "lacks the feature", plugin.complete, "hi")
