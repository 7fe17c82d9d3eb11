import type { CardPanel, ToPlugins } from "../src/messages";
import type { Button, Plugin } from "../src/wire";
import { arrange, button, h, icon, iconButton, Keyed } from "./dom";
import { FormCard } from "./form";
import { listen, post } from "./host";
import { markdown } from "./markdown";

const stateIcons: Record<string, string> = {
  running: "pass-filled",
  starting: "loading codicon-modifier-spin",
  restarting: "loading codicon-modifier-spin",
  failed: "error",
  disabled: "circle-slash",
};

function buttons(owner: string, plugin: string, actions: Button[] = []): HTMLElement | false {
  return actions.length > 0 && h("div", "buttons", ...actions.map(({ actionId, label }) =>
    Object.assign(button(label ?? actionId, () => post({ type: "action", plugin, actionId })), { id: `${owner} ${actionId}` })));
}

function pluginRow({ name, state, version, description, required, error, warnings = [], actions }: Plugin): HTMLElement {
  return h("section", { className: "plugin", ariaLabel: name },
    h("div", { className: "bar", title: [version, description].filter(Boolean).join(": ") },
      icon(stateIcons[state] ?? "package"),
      h("strong", {}, name),
      h("span", "muted grow", required ? `${state} · required` : state),
      state === "failed" && iconButton("refresh", "Reload plugins", () => post({ type: "reload" })),
      iconButton("output", `Show the log of ${name}`, () => post({ type: "log", plugin: name }))),
    error && h("pre", "error", error),
    ...warnings.map((warning) => h("div", "note", icon("warning"), h("span", {}, warning))),
    state === "failed" && name === "secret-guard" && h("div", "buttons", button("Repair", () => post({ type: "enableSecretGuard" }), "primary")),
    buttons(name, name, actions));
}

function card({ key, plugin, card: { title = plugin, markdown: source, text, fields = [], progress, actions } }: CardPanel): HTMLElement {
  return h("section", { className: "card", ariaLabel: title },
    h("div", "bar", h("h3", "grow", title), h("span", "muted", plugin)),
    source ? h("div", "markdown", markdown(source)) : text && h("p", "plain", text),
    fields.length > 0 && h("dl", {}, ...fields.flatMap((field) => [h("dt", {}, field.key), h("dd", {}, field.value)])),
    progress !== undefined && h("progress", { value: progress, ariaLabel: "Progress" }),
    buttons(key, plugin, actions));
}

const rows = new Keyed<Plugin>(({ name }) => name, pluginRow);
const drawnCards = new Keyed<CardPanel>(({ key }) => key, card);
let drawnForms = new Map<string, FormCard>();
const down = h("p", "muted", "The server is not running.");
const empty = h("div", "empty", h("p", "muted", "No plugin is installed. Plugins guard requests, and add tools and panels."),
  button("Enable secret-guard", () => post({ type: "enableSecretGuard" }), "primary"));
const main = document.body.appendChild(h("main"));

function draw({ plugins, cards, forms }: ToPlugins): void {
  const onCard = (name: string, { actionId }: Button): boolean =>
    cards.some((each) => each.plugin === name && each.card.actions?.some((other) => other.actionId === actionId));
  const listed = rows.elements((plugins ?? []).map((each) => ({ ...each, actions: each.actions?.filter((action) => !onCard(each.name, action)) })));
  drawnForms = new Map(forms.map((form) => [form.key, drawnForms.get(form.key) ?? new FormCard(form)]));
  for (const form of forms) drawnForms.get(form.key)?.update(form);
  const asking = [...drawnForms.values()].map(({ element }) => element);
  const fresh = asking.find((element) => !element.isConnected);
  const focused = document.hasFocus() ? document.activeElement : null;
  arrange(main, [...asking, ...(!plugins ? [down] : listed.length > 0 ? listed : [empty]), ...drawnCards.elements(cards)]);
  // A redrawn card keeps the keyboard on its button.
  if (focused?.id) document.getElementById(focused.id)?.focus({ preventScroll: true });
  if (!focused?.closest("form")) fresh?.scrollIntoView({ block: "nearest" });
}

// A card redrawn between the press and the release would lose the click.
let latest: ToPlugins;
function drawWhenReleased(): void {
  if (main.querySelector("button:active")) setTimeout(drawWhenReleased, 50);
  else draw(latest);
}

listen<ToPlugins>((state) => {
  latest = state;
  drawWhenReleased();
});
