import { fixFor } from "../src/fixes";
import type { ChatEvent, ChatHeader, Elsewhere, SetRow, ToChat } from "../src/messages";
import type { Question } from "../src/wire";
import { approvalCard } from "./approval";
import { changeSet } from "./changeset";
import { Composer } from "./composer";
import { arrange, button, h, icon, Keyed } from "./dom";
import { listen, post } from "./host";
import { steeringRow } from "./prompt";
import { elsewhereRow } from "./rows";
import { Todos } from "./todos";
import { Turn } from "./turn";

const turns = new Map<string, Turn>();
const transcript = h("div", { role: "log", ariaLabel: "Conversation" });
const approvals = h("div", "approvals");
const elsewhere = h("div", "rows");
const sets = h("div", "sets");
const steering = h("div");
const todos = new Todos();
const problem = h("div", { className: "banner", role: "status", hidden: true });
const welcome = h("div", "welcome", icon("comment-discussion"), h("h2", {}, "Ask about your code"),
  h("p", {}, "Select code to attach it, or mention a file with @."), button("Get started", () => post({ type: "getStarted" }), "link"));
const content = h("div", "conversation", transcript, steering, approvals);
const scroller = h("main", {}, welcome, content);

// The view follows a stream until the user scrolls up.
let following = true;
let lastTop = 0;
const composer = new Composer(() => (following = true), (edited) => turns.forEach((turn, turnId) => turn.element.classList.toggle("edited", turnId === edited)));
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
const changeSets = new Keyed<SetRow>(({ setId }) => setId, changeSet);
const elsewhereRows = new Keyed<Elsewhere>(({ conversationId }) => conversationId, elsewhereRow);
const banners = new Keyed<NonNullable<ChatHeader["problem"]>>(({ text }) => text, ({ text, fix = "", provider }) => {
  const label = fixFor(fix)?.label;
  return h("div", "note", icon("warning"), h("span", {}, text, " ", label && button(label, () => post({ type: "fix", fix, provider }), "link")));
});

function isRunning(): boolean {
  return [...turns.values()].some((turn) => turn.running);
}

function add(event: ChatEvent): void {
  if (event.kind === "todos") return todos.set(event.todos ?? []);
  if (event.context) composer.usage.setContext(event.context);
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
      todos.set([]);
      composer.usage.setContext(undefined);
      following = true;
      return message.events.forEach(add);
    case "event":
      if (message.event.kind === "steer") composer.resent(message.event.text ?? "");
      return add(message.event);
    case "header":
      problem.hidden = !message.header.problem;
      arrange(problem, banners.elements(message.header.problem ? [message.header.problem] : []));
      return composer.setHeader(message.header);
    case "approvals":
      following ||= message.questions.length > 0;
      return arrange(approvals, approvalCards.elements(message.questions));
    case "sets":
      return arrange(sets, changeSets.elements(message.sets));
    case "steering":
      return steering.replaceChildren(...message.prompts.map(steeringRow));
    case "attach":
      if (message.attachments.length > 0) composer.setEditing(undefined);
      return composer.extras.add(message.attachments);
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

document.body.append(problem, scroller, elsewhere, todos.element, sets, composer.element);
document.addEventListener("keydown", ({ key, defaultPrevented, isComposing }) => {
  if (key === "Escape" && !defaultPrevented && !isComposing && isRunning()) post({ type: "stop" });
});
window.addEventListener("focus", () => document.activeElement === document.body && !document.body.matches(":hover") && composer.input.focus());
if (document.hasFocus()) composer.input.focus();
listen<ToChat>((message) => {
  receive(message);
  welcome.hidden = turns.size > 0;
  [...turns.values()].filter(({ running }) => running).forEach((turn, index) => turn.setQueued(index > 0));
  composer.keepEditing((turnId) => turns.has(turnId));
  composer.setRunning(isRunning());
});
