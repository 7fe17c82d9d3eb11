import { randomUUID } from "node:crypto";
import type { FormPanel } from "../messages";
import type { Drafts } from "../rules/drafts";
import { messageOf } from "../text";
import type { Form, Values } from "../wire";

type Answer = (values?: Values) => unknown;

interface Entry {
  plugin: string;
  form: Form;
  /** Absent once the form is withdrawn. */
  answer?: Answer;
  submitting?: boolean;
  note?: string;
}

/** The forms and questions on show. One that goes while it holds typed text stays as closed, until it comes again or is dismissed. */
export class Forms {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly drafts: Drafts, private readonly changed: () => void) {}

  list(): FormPanel[] {
    return [...this.entries].map(([key, { plugin, form, answer, submitting, note }]) =>
      ({ key, plugin, form, note, closed: !answer && !submitting, values: this.drafts.forms.get(key) }));
  }

  /** Shows a form, and returns the function that withdraws it. */
  open(plugin: string, { title, message, fields }: Form, answer: Answer): () => void {
    const form = { title, message, fields };
    const same = [...this.entries].find(([, old]) => !old.answer && old.plugin === plugin && JSON.stringify(old.form) === JSON.stringify(form));
    const [key, entry] = same ?? [randomUUID(), { plugin, form }];
    this.entries.set(key, Object.assign(entry, { answer, note: undefined }));
    this.changed();
    return () => {
      if (entry.answer !== answer) return;
      entry.answer = undefined;
      if (entry.submitting) return;
      entry.note = `${plugin} no longer asks this. What you typed is kept, in case it asks again.`;
      if (this.drafts.forms.has(key)) this.changed();
      else this.remove(key);
    };
  }

  typed(key: string, values: Values): void {
    const entry = this.entries.get(key);
    if (!entry) return;
    if (!this.drafts.forms.has(key)) this.drafts.setFragile(`form ${key}`, `your answers to ${entry.plugin}'s form`);
    this.drafts.forms.set(key, values);
  }

  /** Without values, this cancels the form, or dismisses a closed one. */
  async submit(key: string, values?: Values): Promise<void> {
    const entry = this.entries.get(key);
    if (!entry || entry.submitting || (values && !entry.answer)) return;
    const { answer } = entry;
    entry.submitting = true;
    try {
      await answer?.(values);
      // The plugin may have shown the same form again by now.
      if (!entry.answer || entry.answer === answer) this.remove(key);
    } catch (error) {
      entry.note = messageOf(error);
    }
    entry.submitting = false;
    this.changed();
  }

  private remove(key: string): void {
    this.entries.delete(key);
    this.drafts.forms.delete(key);
    this.drafts.setFragile(`form ${key}`);
    this.changed();
  }
}
