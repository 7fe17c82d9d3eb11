import { h } from "./dom";

/** Characters that are drawn as nothing or as a space, and blanks that would make a line look continued. */
const invisible = /((?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffd]|(?<=\\)[ \t](?=[ \t]*\n))/u;
const reordering = /(\p{Bidi_Control})/u;

/** The text with its real lines and letters, and a badge for each character that can't be seen. */
export function marked(text: string): (string | HTMLElement)[] {
  return withBadges(text, invisible);
}

/** The text in its real order, with a badge for each character that would change that. */
export function inOrder(text: string): (string | HTMLElement)[] {
  return withBadges(text, reordering);
}

function withBadges(text: string, pattern: RegExp): (string | HTMLElement)[] {
  return text.split(pattern).map((part, index) =>
    (index % 2 === 0 ? part : h("mark", {}, `U+${part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`)));
}
