import { fixFor } from "../src/fixes";
import type { ChatEvent, ChatHeader, Elsewhere, ProposalRow, ToChat } from "../src/messages";
import type { Question } from "../src/wire";
import { approvalCard } from "./approval";
import { Composer } from "./composer";
import { arrange, button, h, icon, Keyed } from "./dom";
import { listen, post } from "./host";
import { elsewhereRow, proposalRow, setRow, setsOf, type ChangeSet } from "./rows";
import { Turn } from "./turn";

const turns = new Map<string, Turn>();
const transcript = h("div", { role: "log", ariaLabel: "Conversation" });
const approvals = h("div");
const elsewhere = h("div", "rows");
const proposals = h("div", "rows");
const sets = h("div", "rows");
const problem = h("div", { className: "banner", role: "status", hidden: true });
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

const approvalCards = new Keyed<Question>(({ questionId }) => questionId, (question) => approvalCard(question, (choice) => {
  post({ type: "approve", questionId: question.questionId, choice });
  composer.input.focus();
}));
const setRows = new Keyed<ChangeSet>(({ setId }) => setId, setRow);
const proposalRows = new Keyed<ProposalRow>(({ proposalId }) => proposalId, proposalRow);
const elsewhereRows = new Keyed<Elsewhere>(({ conversationId }) => conversationId, elsewhereRow);
const banners = new Keyed<NonNullable<ChatHeader["problem"]>>(({ text }) => text, ({ text, fix = "", provider }) => {
  const label = fixFor(fix)?.label;
  return h("div", "note", icon("warning"), h("span", {}, text, " ", label && button(label, () => post({ type: "fix", fix, provider }), "link")));
});

function isRunning(): boolean {
  return [...turns.values()].some((turn) => turn.running);
}

function add(event: ChatEvent): void {
  if (event.kind !== "start") return turns.get(event.turnId)?.add(event);
  const turn = new Turn(event, composer);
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
      arrange(problem, banners.elements(message.header.problem ? [message.header.problem] : []));
      return composer.setHeader(message.header);
    case "approvals":
      following ||= message.questions.length > 0;
      return arrange(approvals, approvalCards.elements(message.questions));
    case "proposals":
      arrange(proposals, proposalRows.elements(message.proposals));
      return arrange(sets, setRows.elements(setsOf(message.proposals)));
    case "elsewhere":
      return arrange(elsewhere, elsewhereRows.elements(message.conversations));
    case "suggestions":
      return composer.suggest.offer(message.word, message.items);
    case "drafts":
      composer.recall.earlier = message.recalled;
      if (message.draft) composer.prepend(message.draft);
      return message.returned.forEach((prompt) => composer.takeBack(prompt));
    case "newChat":
      return composer.attachment.offerAgain();
    case "focus":
      return composer.input.focus();
  }
}

document.body.append(problem, scroller, elsewhere, proposals, sets, composer.element);
document.addEventListener("keydown", ({ key, defaultPrevented, isComposing }) => {
  if (key === "Escape" && !defaultPrevented && !isComposing && isRunning()) post({ type: "stop" });
});
window.addEventListener("focus", () => document.activeElement === document.body && !document.body.matches(":hover") && composer.input.focus());
if (document.hasFocus()) composer.input.focus();
listen<ToChat>((message) => {
  receive(message);
  welcome.hidden = turns.size > 0;
  composer.setRunning(isRunning());
});
