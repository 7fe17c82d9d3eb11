import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import { h, icon, iconButton } from "./dom";
import { highlight } from "./highlight";
import { post } from "./host";

const safeLink = /^(?:https?:\/\/|mailto:)/i;

// Raw HTML and unsafe links stay visible as text. An image becomes a link to it.
const parser = new MarkdownIt({ html: false, linkify: true, highlight }).disable("image");
parser.validateLink = (url) => safeLink.test(url);
// Without its scheme, a name such as main.py would pass for an address.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// A column's alignment comes as an inline style, which the content security policy forbids.
parser.core.ruler.push("align", ({ tokens }) => {
  for (const token of tokens) {
    const style = token.attrGet("style");
    if (style) token.attrs = [["class", String(style).replace("text-align:", "align-")]];
  }
});

/** Renders untrusted Markdown. */
export function markdown(text: string): DocumentFragment {
  const fragment = DOMPurify.sanitize(parser.render(text), {
    ALLOWED_TAGS: "a blockquote br code em h1 h2 h3 h4 h5 h6 hr li ol p pre s span strong table tbody td th thead tr ul".split(" "),
    ALLOWED_ATTR: ["class", "href", "start"],
    ADD_URI_SAFE_ATTR: ["start"],
    ALLOWED_URI_REGEXP: safeLink,
    RETURN_DOM_FRAGMENT: true,
  }) ?? new DocumentFragment();
  for (const link of fragment.querySelectorAll("a")) link.title = link.href;
  for (const pre of fragment.querySelectorAll("pre")) addToolbar(pre);
  return fragment;
}

function addToolbar(pre: HTMLPreElement): void {
  const text = pre.textContent.replace(/\n$/, "");
  const language = pre.querySelector("code")?.className.replace("language-", "");
  const copy = iconButton("copy", "Copy", () => {
    post({ type: "copy", text });
    copy.replaceChildren(icon("check"));
    setTimeout(() => copy.replaceChildren(icon("copy")), 1200);
  });
  const insert = iconButton("insert", "Insert at cursor", () => post({ type: "insert", text }));
  const block = h("div", "code", h("div", "bar", h("span", "grow", language), copy, insert));
  pre.replaceWith(block);
  pre.tabIndex = 0;
  block.append(pre);
}
