import type { BundledPlugin, CardPanel, ToPlugins } from "../src/messages";
import type { Button, MCPServer, Plugin } from "../src/wire";
import { arrange, button, h, icon, iconButton, Keyed } from "./dom";
import { FormCard } from "./form";
import { listen, post } from "./host";
import { markdown } from "./markdown";
import { hookList, serverRow, stateIcon, warningNote } from "./programs";

function buttons(owner: string, plugin: string, actions: Button[] = []): HTMLElement | false {
  return actions.length > 0 && h("div", "buttons", ...actions.map(({ actionId, label }) =>
    Object.assign(button(label ?? actionId, () => post({ type: "action", plugin, actionId })), { id: `${owner} ${actionId}` })));
}

type Row = Plugin & { bundled: boolean };

function enableButton(label: string, plugin: string): HTMLElement {
  return button(label, () => post({ type: "enablePlugin", plugin }));
}

function pluginRow({ name, state, version, description, required, error, warnings = [], actions, hooks, bundled }: Row): HTMLElement {
  return h("section", { className: "plugin", ariaLabel: name },
    h("div", { className: "bar", title: [version, description].filter(Boolean).join(": ") },
      stateIcon(state, "package"),
      h("strong", {}, name),
      h("span", "muted grow state", required ? `${state} · required` : state),
      state === "failed" && iconButton("refresh", "Reload plugins", () => post({ type: "reloadPlugins" })),
      iconButton("output", `Show the log of ${name}`, () => post({ type: "log", plugin: name })),
      iconButton("gear", `Manage ${name}`, () => post({ type: "managePlugin", plugin: name }))),
    state === "failed" && bundled && h("div", "buttons", enableButton("Repair", name)),
    error && h("pre", "error", error),
    ...warnings.map(warningNote),
    hookList(hooks),
    state === "disabled" && h("div", "buttons", enableButton("Enable", name)),
    buttons(name, name, actions));
}

function offerRow({ name, description }: BundledPlugin): HTMLElement {
  return h("div", { className: "offer", role: "group", ariaLabel: name },
    h("div", "bar", icon("package"), h("strong", "grow", name), enableButton("Enable", name)),
    h("div", "muted", description));
}

function card({ key, plugin, card: { title = plugin, markdown: source, text, fields = [], progress, actions } }: CardPanel): HTMLElement {
  return h("section", { className: "card", ariaLabel: title },
    h("div", "bar", h("h3", "grow", title), h("span", "muted", plugin)),
    source ? h("div", "markdown", markdown(source)) : text && h("p", "plain", text),
    fields.length > 0 && h("dl", {}, ...fields.flatMap((field) => [h("dt", {}, field.key), h("dd", {}, field.value)])),
    progress !== undefined && h("progress", { value: progress, ariaLabel: "Progress" }),
    buttons(key, plugin, actions));
}

const rows = new Keyed<Row>(({ name }) => name, pluginRow);
const serverRows = new Keyed<MCPServer>(({ name, origin }) => `${origin} ${name}`, serverRow);
const serversTitle = h("h3", "muted servers", "MCP servers");
const offerRows = new Keyed<BundledPlugin>(({ name }) => name, offerRow);
const drawnCards = new Keyed<CardPanel>(({ key }) => key, card);
let drawnForms = new Map<string, FormCard>();
const down = h("p", "muted", "The server is not running.");
const empty = h("p", "muted", "No plugin is installed. Plugins guard requests, and add tools and panels.");
const install = button("Install from a folder or a git URL…", () => post({ type: "installPlugin" }), "link");
const offers = h("div");
const more = h("div", "more", h("h3", "muted", "Add a plugin"), offers, install);
const main = document.body.appendChild(h("main"));

function draw({ plugins, servers = [], bundled, cards, forms }: ToPlugins): void {
  const onCard = (name: string, { actionId }: Button): boolean =>
    cards.some((each) => each.plugin === name && each.card.actions?.some((other) => other.actionId === actionId));
  const listed = rows.elements((plugins ?? []).map((each) =>
    ({ ...each, bundled: bundled.some(({ name }) => name === each.name), actions: each.actions?.filter((action) => !onCard(each.name, action)) })));
  arrange(offers, offerRows.elements(bundled.filter(({ name }) => !plugins?.some((each) => each.name === name))));
  more.hidden = !plugins;
  drawnForms = new Map(forms.map((form) => [form.key, drawnForms.get(form.key) ?? new FormCard(form)]));
  for (const form of forms) drawnForms.get(form.key)?.update(form);
  const asking = [...drawnForms.values()].map(({ element }) => element);
  const fresh = asking.find((element) => !element.isConnected);
  const focused = document.hasFocus() ? document.activeElement : null;
  const served = servers.length > 0 ? [serversTitle, ...serverRows.elements(servers)] : [];
  arrange(main, [...asking, ...(!plugins ? [down] : listed.length > 0 ? listed : [empty]), ...served, ...drawnCards.elements(cards), more]);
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
