import unittest

from main import create
from reasonix_ls import FakeHost


class PluginTest(unittest.TestCase):
    def setUp(self):
        self.host = FakeHost(create())
        self.addCleanup(self.host.close)

    def test_asks_for_a_short_answer(self):
        ruling = self.host.intercept("input.receive", {"text": "Why?"})
        self.assertEqual(ruling["replacement"], {"text": "Why?\n\nAnswer in one sentence."})

    def test_counts_words(self):
        self.host.documents["file:///a.txt"] = "one two\nthree\n"
        self.assertEqual(self.host.action("count-words", uri="file:///a.txt")["message"], "3 words")
