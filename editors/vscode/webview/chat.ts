import type { ToChat } from "../src/messages";
import type { Question, TurnEvent } from "../src/protocol";
import { Composer } from "./composer";
import { arrange, button, h, icon, Keyed } from "./dom";
import { listen, post } from "./host";
import { Turn } from "./turn";

const turns = new Map<string, Turn>();
const transcript = h("div", { role: "log", ariaLabel: "Conversation" });
const approvals = h("div");
const proposals = h("div", "proposals");
const problem = h("div", { className: "note banner", role: "status", hidden: true });
const welcome = h("div", "welcome", icon("comment-discussion"), h("h2", {}, "Ask about your code"),
  h("p", {}, "Select code to attach it, or mention a file with @."), button("Get started", () => post({ type: "getStarted" }), "link"));
const content = h("div", {}, transcript, approvals);
const scroller = h("main", {}, welcome, content);

// The view follows a stream until the user scrolls up.
let following = true;
let lastTop = 0;
const composer = new Composer(() => (following = true));
scroller.addEventListener("scroll", () => {
  const { scrollTop, scrollHeight, clientHeight } = scroller;
  following = scrollHeight - scrollTop - clientHeight < 8 || (following && scrollTop >= lastTop);
  lastTop = scrollTop;
});
content.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("summary")) following = false;
});
const resizes = new ResizeObserver(() => following && scroller.scrollTo(0, scroller.scrollHeight));
resizes.observe(content);
resizes.observe(scroller);

const approvalCards = new Keyed<Question>(({ questionId }) => questionId, ({ questionId, title, message, fields, approval }) => {
  const unsaved = approval?.unsaved?.map((uri) => decodeURIComponent(uri.replace(/.*\//, ""))) ?? [];
  const choices = (fields[0]?.options ?? []).map((choice, index) =>
    button(choice, () => {
      post({ type: "approve", questionId, choice });
      composer.input.focus();
    }, index === 0 ? "primary" : "secondary"));
  return h("section", { className: "approval", role: "alertdialog", ariaLabel: "Approval" },
    h("h3", {}, icon("shield"), title ?? approval?.tool),
    h("pre", {}, message),
    unsaved.length > 0 && h("p", "muted", `It would not see the unsaved edits in ${unsaved.join(", ")}.`),
    h("div", "buttons", ...choices));
});

function proposalRow({ proposalId, name }: { proposalId: string; name: string }): HTMLElement {
  const act = (verb: "review" | "accept" | "reject") => (): void => post({ type: "proposal", proposalId, do: verb });
  return h("div", "bar", icon("diff"), button(name, act("review"), "link grow"), button("Accept", act("accept"), "primary"), button("Reject", act("reject")));
}

function add(event: TurnEvent): void {
  if (event.kind !== "start") return turns.get(event.turnId)?.add(event);
  const turn = new Turn(event.text ?? "");
  turns.set(event.turnId, turn);
  transcript.append(turn.element);
}

function receive(message: ToChat): void {
  switch (message.type) {
    case "reset":
      turns.clear();
      transcript.replaceChildren();
      following = true;
      return message.events.forEach(add);
    case "event":
      return add(message.event);
    case "header":
      problem.hidden = !message.header.problem;
      problem.replaceChildren(icon("warning"), h("span", {}, message.header.problem));
      return composer.setHeader(message.header);
    case "approvals":
      following ||= message.questions.length > 0;
      return arrange(approvals, approvalCards.elements(message.questions));
    case "proposals":
      return proposals.replaceChildren(...message.proposals.map(proposalRow));
    case "suggestions":
      return composer.suggest.offer(message.word, message.items);
    case "unsent":
      return composer.restore(message.text);
    case "focus":
      return composer.input.focus();
  }
}

document.body.append(problem, scroller, proposals, composer.element);
window.addEventListener("focus", () => document.activeElement === document.body && !document.body.matches(":hover") && composer.input.focus());
if (document.hasFocus()) composer.input.focus();
listen<ToChat>((message) => {
  receive(message);
  welcome.hidden = turns.size > 0;
  composer.setRunning([...turns.values()].some((turn) => turn.running));
});
