// Asks the model about a document's changed lines, and turns its answer into diagnostics.

import { rangeOf } from "./reasonix-ls.mjs";
/** @import {Diagnostic, Document, Json, Plugin} from "./reasonix-ls.mjs" */

const MARGIN = 30; // lines of context on each side of the changes
const INSTRUCTIONS = `You review a change to a file. Report bugs in the changed lines, and ignore style.
Answer with JSON only: {"findings": [{"quote": "", "severity": "warn", "message": "", "fix": ""}]}.
"quote" is the faulty text, copied exactly from one line. "severity" is "error", "warn" or "info".
"fix" replaces the quote; leave it out if you have none. The list is empty if the change is sound.`;

/** @type {(plugin: Plugin, document: Document) => Promise<Diagnostic[]>} */
export async function findProblems(plugin, document) {
  const { uri, text, changes } = document;
  const starts = [0, ...[...text.matchAll(/\r\n|\r|\n/g)].map((match) => match.index + match[0].length)];
  /** @param {number} line */
  const offset = (line) => starts[Math.max(0, line)] ?? text.length;
  const spans = changes.map(({ start, end }) => ({ first: start.line, last: Math.max(start.line, end.line - Number(end.character === 0)) }));
  const [first = 0, last = 0] = [spans[0]?.first, spans.at(-1)?.last];
  const question = `The changed lines are ${spans.map((span) => `${span.first + 1}-${span.last + 1}`).join(", ")}.`;
  const answer = await plugin.complete([{ role: "system", content: INSTRUCTIONS }, { role: "user", content: question }], {
    attach: [{ uri, range: rangeOf(text, offset(first - MARGIN), offset(last + 1 + MARGIN)) }],
    responseFormat: "json_object",
  });

  return parse(answer.text).flatMap(({ quote, severity, message, fix }) => {
    const quoted = typeof quote === "string" && quote.trim() !== "" ? spans.flatMap((span) => occurrences(text, quote, offset(span.first), offset(span.last + 1))) : [];
    const [at] = quoted;
    if (at === undefined || typeof message !== "string" || !message.trim()) return [];
    const range = rangeOf(text, at, at + quote.length);
    const diagnostic = { range, severity: ["error", "info"].includes(severity) ? severity : "warn", message };
    // Where the quote stands twice, a fix might land on the wrong one.
    if (typeof fix !== "string" || fix === quote || quoted.length > 1) return [diagnostic];
    return [{ ...diagnostic, fix: { title: fix ? `Change to: ${fix.slice(0, 100)}` : "Remove it", edits: [{ range, newText: fix }] } }];
  });
}

/** @type {(text: string, quote: string, from: number, to: number) => number[]} Where quote starts, from one offset up to another. */
function occurrences(text, quote, from, to) {
  const found = [];
  for (let at = text.indexOf(quote, from); at >= 0 && at < to; at = text.indexOf(quote, at + 1)) found.push(at);
  return found;
}

/** @type {(answer: string) => Json[]} Models often put a code fence around their JSON. */
function parse(answer) {
  try {
    return JSON.parse(answer.slice(answer.indexOf("{"), answer.lastIndexOf("}") + 1)).findings.filter(Boolean);
  } catch {
    throw new Error(`The model's answer is not a list of findings: ${answer.slice(0, 200)}`);
  }
}
