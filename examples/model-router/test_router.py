import json
import tempfile
import unittest
from pathlib import Path

from reasonix_ls import FakeHost
from router import create

CONTINUE = {"decision": "continue"}
PROTECTED = {"file": "payments/**", "model": "local/coder"}


def call(*paths, purpose="chat", text="hi", **more):
    """A request that holds files; None stands for an unknown source."""
    sources = [{"uri": f"file://{p}", "via": "tool"} if p else {"via": "unknown"} for p in paths]
    request = {"messages": [{"role": "user", "content": text}], "tools": [], "maxTokens": 0}
    return {"purpose": purpose, "model": "acme/big", "sources": sources, "request": request, **more}


def routed(payload, model, **more):
    return {"decision": "replace", "replacement": {**payload, "model": model, **more}}


class RouterTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "rules.json")
        self.host = FakeHost(create(self.path))
        self.addCleanup(self.host.close)

    def route(self, payload, *rules, **settings):
        self.path.write_text(json.dumps({"rules": rules, **settings}), encoding="utf-8-sig")
        return self.host.intercept("InferenceRequest", payload)

    def test_shipped_rules_change_nothing(self):
        host = FakeHost(create(Path(__file__).with_name("rules.json")))
        self.assertEqual(host.intercept("InferenceRequest", call("/p/a.go", None)), CONTINUE)

    def test_any_source_matches_and_pins(self):
        for payload in [
            call("/p/a.go", "/p/payments/b.go"),
            call(uri="file:///p/payments/b.go"),
            call("/p/payments/b.go", model="local/coder"),
        ]:
            want = routed(payload, "local/coder", pin=True)
            self.assertEqual(self.route(payload, PROTECTED), want)

    def test_globs(self):
        for glob, path, matches in [
            ("my notes/**/*.md", "/p/my%20notes/a.md", True),
            ("my notes/**/*.md", "/p/my%20notes/x/y/a.md", True),
            ("my notes/**/*.md", "/p/not-my%20notes/a.md", False),
            ("**/a.md", "/a.md", True),
            ("*.md", "/p/a.mdx", False),
            ("/p/payments/*", "/p/payments/a", True),
            ("payments/**", "/p/Payments/a", True),
            ("payments", "/p/payments/x/a", True),
            ("./payments/", "/p/payments/a", True),
            ("src\\payments\\**", "/c:/p/src/payments/a", True),
            ("payments/", "/p/payments-old/a", False),
            ("app/[id]/**", "/p/app/%5Bid%5D/a", True),
            ("*.[ch]", "/p/a.c", True),
            ("{src,lib}/*.{c,h}", "/p/lib/a.h", True),
            ("{src,lib}/*.{c,h}", "/p/doc/a.h", False),
            ("~/private", Path.home().joinpath("private", "a").as_uri()[len("file://") :], True),
        ]:
            with self.subTest(glob=glob, path=path):
                ruling = self.route(call(path), {"file": glob, "model": "a/b"})
                self.assertEqual(ruling != CONTINUE, matches)

    def test_unknown_sources_follow_the_setting(self):
        payload = call("/p/a.go", None)
        pinned = routed(payload, "local/coder", pin=True)
        self.assertEqual(self.route(payload, PROTECTED, unknown="match"), pinned)
        self.assertIn("unknown origin", self.route(payload, PROTECTED, unknown="block")["reason"])
        self.assertEqual(self.route(payload, PROTECTED, unknown="ignore"), CONTINUE)
        self.assertEqual(self.route(payload, PROTECTED), CONTINUE)
        self.assertEqual(self.route(call("/p/a.go"), PROTECTED, unknown="block"), CONTINUE)

    def test_rules_for_version_1_never_move_a_protected_document(self):
        prose = {"file": "*.md", "model": "acme/small"}
        payload = call("/p/payments/a.go", uri="file:///p/payments/a.go")
        payload["sources"].append({"uri": "file:///p/AGENTS.md", "via": "rules"})
        pinned = routed(payload, "local/coder", pin=True)
        self.assertEqual(self.route(payload, prose, PROTECTED), pinned)
        payload["sources"].append({"uri": "file:///p/README.md", "via": "mention"})
        self.assertIn("both match", self.route(payload, prose, PROTECTED)["reason"])
        self.assertEqual(self.route(payload, PROTECTED, prose), pinned)

    def test_first_matching_rule_wins_and_yields_to_a_pin(self):
        small = {"purpose": "completion", "max_chars": 5, "model": "acme/small"}
        long = {"min_chars": 10, "model": "acme/long"}
        for payload, model in [
            (call(purpose="completion", text="héllo"), "acme/small"),
            (call(purpose="completion", text="x" * 6), None),
            (call(text="x" * 10), "acme/long"),
            (call(text="x" * 10, pin=True), None),
        ]:
            with self.subTest(payload=payload):
                want = routed(payload, model) if model else CONTINUE
                self.assertEqual(self.route(payload, small, long), want)

    def test_a_broken_file_blocks_until_it_is_fixed(self):
        for text, cause in [
            ('{"rules": [\n,]}', "line 2"),
            ("[]", '"rules" list'),
            ('{"rules": [], "unknown": "local"}', '"unknown" must be one of'),
            ('{"rules": [], "Unknown": "match"}', 'is written "unknown"'),
            ('{"rules": [{"model": "a/b", "glob": "*"}]}', 'rule 1: unknown key "glob"'),
            ('{"rules": [{"model": "a/b", "min_chars": "1"}]}', "whole number"),
            ('{"rules": [{"model": "a/b", "purpose": "ask"}]}', "must be one of"),
        ]:
            self.path.write_text(text)
            ruling = self.host.intercept("InferenceRequest", call())
            self.assertEqual(ruling["decision"], "block")
            self.assertIn(cause, ruling["reason"])
        self.assertEqual(self.route(call()), CONTINUE)
