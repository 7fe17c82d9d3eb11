import type { Todo } from "../src/wire";
import { h, icon } from "./dom";

const icons = { pending: "circle-large", in_progress: "arrow-circle-right", completed: "pass-filled" };

/** The model's to-do list. It is open while there is work in it, unless the user folds it. */
export class Todos {
  readonly element = h("details", { className: "todos", hidden: true });
  private unfinished = false;

  set(todos: Todo[]): void {
    const done = todos.filter(({ status }) => status === "completed").length;
    const unfinished = done < todos.length;
    if (unfinished !== this.unfinished) this.element.open = this.unfinished = unfinished;
    this.element.hidden = todos.length === 0;
    this.element.replaceChildren(
      h("summary", {}, icon("chevron-right"), `To do: ${done} of ${todos.length} done`),
      h("ul", {}, ...todos.map(({ content, status }) =>
        h("li", { className: status, title: status.replace("_", " ") }, icon(icons[status]), h("span", {}, content)))));
  }
}
