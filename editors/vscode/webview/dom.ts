type Child = Node | string | false | undefined;

/** Makes an element. Strings become text, never markup. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  props: Partial<HTMLElementTagNameMap[K]> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), typeof props === "string" ? { className: props } : props);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function icon(name: string): HTMLElement {
  return h("span", { className: `codicon codicon-${name}`, ariaHidden: "true" });
}

export function button(label: string, onclick: () => void, className = "secondary"): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, label);
}

export function iconButton(name: string, label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className: `icon ${className}`, title: label, ariaLabel: label, onclick }, icon(name));
}

/** Makes `wanted` the children, and moves none that is in order: a move would lose its focus. */
export function arrange(parent: Element, wanted: Element[]): void {
  for (const child of [...parent.children]) {
    if (!wanted.includes(child)) child.remove();
  }
  wanted.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/** Elements that are rebuilt only when their data changes, so that focus and typed text survive. */
export class Keyed<T> {
  private drawn = new Map<string, { data: string; element: HTMLElement }>();

  constructor(private readonly keyOf: (item: T) => string, private readonly build: (item: T) => HTMLElement) {}

  elements(items: T[]): HTMLElement[] {
    this.drawn = new Map(items.map((item) => {
      const data = JSON.stringify(item);
      const old = this.drawn.get(this.keyOf(item));
      return [this.keyOf(item), old?.data === data ? old : { data, element: this.build(item) }];
    }));
    return [...this.drawn.values()].map(({ element }) => element);
  }
}
