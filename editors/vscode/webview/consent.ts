import type { Consent } from "../src/messages";
import { button, h, icon } from "./dom";
import { listen, post } from "./host";

const main = document.body.appendChild(h("main"));
const answer = (agreed: boolean) => (): void => post({ type: "consent", agreed });

document.addEventListener("keydown", ({ key }) => key === "Escape" && answer(false)());
listen<Consent>(({ title, message }) => main.replaceChildren(
  h("h2", "bar", icon("shield"), title),
  h("pre", {}, ...message.split(/(?<=\n)/).map((line) => h("div", line.startsWith(" ") ? "fact" : "sentence", line))),
  h("div", "buttons", button("Yes", answer(true), "primary"), button("No", answer(false)))));
