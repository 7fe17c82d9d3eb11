import type { ChatHeader } from "../src/messages";
import type { Context } from "../src/wire";
import { button, h } from "./dom";
import { post } from "./host";

const compact = new Intl.NumberFormat("en", { notation: "compact" });

/** The line under the prompt box: how full the context is, the background commands, and today's usage. */
export class UsageLine {
  private readonly context = h("span", "context");
  private readonly jobs = button("", () => post({ type: "stopJob" }), "link");
  private readonly today = h("span");
  readonly element = h("div", "meta usage", this.context, this.jobs, this.today);

  setHeader({ today, jobs }: ChatHeader): void {
    this.today.title = this.today.textContent = today?.requests ? `Today: ${today.summary}` : "";
    this.jobs.textContent = jobs > 0 ? `${jobs} ${jobs === 1 ? "command" : "commands"} in the background` : "";
  }

  setContext(context: Context | undefined): void {
    if (!context) return this.context.replaceChildren();
    const { used, window } = context;
    this.context.title = `${used.toLocaleString()} tokens`;
    if (!window) return this.context.replaceChildren(`Context: ${compact.format(used)} tokens`);
    const share = Math.min(1, used / window);
    const fill = h("span", share > 0.8 ? "full" : "");
    fill.style.width = `${100 * share}%`;
    this.context.replaceChildren(h("span", "gauge", fill), `Context: ${Math.ceil(100 * share)}% of ${compact.format(window)}`);
  }
}
