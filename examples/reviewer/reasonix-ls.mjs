// The JavaScript SDK for reasonix-ls and Reasonix sidecars. Node.js 20 or later; MIT licence.
//
// Make a Plugin, register handlers, and call serve(). What is registered is what the handshake
// declares, less anything that the host lacks. Requests overlap; watchers run one at a time, in
// order. FakeHost drives a plugin in a unit test.
//
// Payloads have the protocol's own keys. An empty member may be absent.

import { Console } from "node:console";
import { createHash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

/**
 * @typedef {Record<string, any>} Json
 * @typedef {"info" | "warn" | "error"} Severity
 * @typedef {{line: number, character: number}} Position From 0; a character is a UTF-16 code unit, as in a string.
 * @typedef {{start: Position, end: Position}} Range
 * @typedef {{range: Range, newText: string}} TextEdit
 * @typedef {{range: Range, severity: Severity, message: string, fix?: {title: string, edits: TextEdit[]}}} Diagnostic
 * @typedef {{uri: string, text: string, version: number, languageId: string, changes: Range[]}} Document
 * @typedef {{id: string, name: string, arguments: string, thought_signature?: string}} ToolCall
 * @typedef {{role?: "system" | "user" | "assistant" | "tool", content?: string, name?: string, images?: string[],
 *   reasoning_content?: string, reasoning_signature?: string, tool_calls?: ToolCall[], tool_call_id?: string}} Message
 * @typedef {{messages: Message[], tools: Json[], maxTokens: number, temperature?: number, responseFormat?: {type: string}}} Request
 * @typedef {{promptTokens: number, completionTokens: number, totalTokens: number, cacheHitTokens: number,
 *   cacheMissTokens: number, reasoningTokens: number, finishReason?: string}} Usage
 * @typedef {{uri?: string, via: string}} Source A file whose text a request may hold. With via "unknown" there is no uri.
 * @typedef {{key: string, kind: "confirm" | "input" | "select" | "multiselect", label?: string, options?: string[],
 *   default?: unknown, required?: boolean}} Field
 * @typedef {{sessionPath: string, phase: string}} SessionPayload
 *
 * @typedef {{
 *   "input.receive": {text: string},
 *   "agent.before_start": {model: string, toolCount?: number, sessionId: string},
 *   "system_prompt.build": {prompt: string, workspaceRoot: string},
 *   "context.prepare": {messages: Message[]},
 *   "provider.request": {request: Request},
 *   "provider.response": {text?: string, reasoning?: string, signature?: string, calls?: ToolCall[], usage?: Usage},
 *   "tool.before": {name: string, arguments: string},
 *   "permission.decision": {name: string, arguments: string, readOnly?: boolean, hostDecision: "allow" | "deny"},
 *   "tool.after": {name: string, arguments: string, result?: string, isError?: boolean},
 *   "compaction.prepare": {messages: Message[], guidance?: string},
 *   "compaction.complete": {summary: string},
 *   "frontend.event": {kind: string, text?: string, detail?: string},
 *   "session.start": SessionPayload, "session.end": SessionPayload, "session.load": SessionPayload,
 *   "session.save": SessionPayload, "session.rotate": SessionPayload,
 *   ResourcesChanged: {uri: string, change: "opened" | "saved" | "closed" | "created" | "changed" | "deleted", excluded?: boolean},
 *   ResourceLoad: {uri: string, languageId: string, purpose: string, text: string},
 *   InferenceRequest: {callId: string, conversationId?: string, plugin?: string, purpose: string, model: string,
 *     uri?: string, sources: Source[], pin?: boolean, request: Request},
 *   InferenceDone: {callId: string, purpose: string, model: string, plugin?: string, sources: Source[],
 *     outcome: "done" | "blocked" | "failed" | "stopped", blockedBy?: string, usage: Usage, estimated?: boolean,
 *     cost?: Record<string, number>, millis: number},
 *   ConfigChange: {source: "editor" | "file", settings: Json},
 *   UINotify: {plugin?: string, title: string, body?: string, severity?: Severity},
 *   UIAction: {plugin: string, actionId: string, args?: Record<string, string>},
 *   Shutdown: {reason: "exit" | "reload"},
 * }} Payloads The payload of each point.
 */

/**
 * @template T
 * @typedef {{decision: "continue" | "block" | "allow" | "deny", reason?: string} | {decision: "replace", replacement: T}} Ruling
 * What replace and block return. Only permission.decision takes allow and deny.
 */

/**
 * @template In, Out
 * @typedef {(input: In, signal: AbortSignal) => Out | Promise<Out>} Handler
 * The signal is aborted once the host no longer wants the answer.
 */

const MAX_FRAME = 8 << 20;
const MAX_PIECE = MAX_FRAME / 8; // fits a frame even if every character is escaped
const GRACE_MILLIS = 250; // a host kills the process 750 ms after it closes stdin

/** A call failed. Its reason is the protocol's name for the cause, if it has one. */
export class HostError extends Error {
  /** @param {string} message */
  constructor(message, reason = "", code = -32000) {
    super(message);
    this.reason = reason;
    this.code = code;
  }
}

/** This host lacks the feature that a call needs, as Reasonix does. */
export class Unsupported extends Error {}

/** The user left a question unanswered. "No" is an answer. */
export class Dismissed extends Error {}

/** The handler was cancelled, or the plugin is stopping. */
export class Cancelled extends Error {}

/**
 * Passes this payload on instead. It must be whole: what it leaves out becomes empty.
 * @template T
 * @param {T} payload
 * @returns {Ruling<T>}
 */
export const replace = (payload) => ({ decision: "replace", replacement: payload });

/**
 * Stops the operation. The user sees the reason.
 * @param {string} reason
 * @returns {Ruling<never>}
 */
export const block = (reason) => ({ decision: "block", reason });

/**
 * Gives the range of text.slice(start, end).
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @returns {Range}
 */
export function rangeOf(text, start, end) {
  /** @param {number} index */
  const position = (index) => {
    const lines = text.slice(0, index).split(/\r\n|\r|\n/);
    return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
  };
  return { start: position(start), end: position(end) };
}

/**
 * Reports whether a module is the program that was started, and not one that a test imported.
 * @param {ImportMeta} meta The module's import.meta.
 */
export const isMain = (meta) => process.argv[1] !== undefined && realpathSync(process.argv[1]) === fileURLToPath(meta.url);

/** @param {unknown} error */
const describe = (error) => (String(error instanceof Error ? error.message : error).trim() || "failed").slice(0, 2048);

/** @param {unknown} error */
function log(error) {
  if (!(error instanceof Cancelled)) console.error(error);
}

/** @param {Json} message */
function encode(message) {
  const frame = JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n";
  if (Buffer.byteLength(frame) > MAX_FRAME) throw new HostError("the message exceeds the frame limit of 8 MiB", "frame_too_large");
  return frame;
}

/**
 * Waits for work, but no longer than millis.
 * @param {number} millis
 * @param {Promise<unknown>} work
 */
async function within(millis, work) {
  let timer;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, millis)))]);
  clearTimeout(timer);
}

/** JSON-RPC with the host: calls, replies, cancellation and the queue of events. */
class Connection {
  #lastId = 0;
  /** @type {Map<number, (response: Json) => void>} */
  #waiting = new Map();
  /** @type {Map<unknown, AbortController>} */
  #running = new Map();
  #life = new AbortController();
  /** @type {(error: unknown) => void} */
  report = log;
  /** @type {Promise<unknown>} Settles when every event so far has been handled. */
  events = Promise.resolve();

  /** @param {(frame: string) => Promise<void> | void} write */
  constructor(write) {
    this.write = write;
    setMaxListeners(0, this.#life.signal);
  }

  /** @param {Json} message */
  async send(message) {
    await this.write(encode(message));
  }

  /**
   * @param {string} method
   * @param {Json} params
   * @param {AbortSignal} [signal]
   * @returns {Promise<Json>}
   */
  async call(method, params, signal) {
    const id = ++this.#lastId;
    const signals = signal ? [signal, this.#life.signal] : [this.#life.signal];
    const ended = new AbortController();
    try {
      /** @type {Json} */
      const { result, error } = await new Promise((resolve, reject) => {
        for (const each of signals) {
          each.throwIfAborted();
          each.addEventListener("abort", () => reject(each.reason), { signal: ended.signal });
        }
        this.#waiting.set(id, resolve);
        this.send({ id, method, params }).catch(reject);
      });
      if (error) throw new HostError(error.message, error.data?.reason, error.code);
      return result;
    } finally {
      this.#waiting.delete(id);
      ended.abort();
    }
  }

  /** @param {Json} response */
  deliver(response) {
    this.#waiting.get(response.id)?.(response);
  }

  /**
   * @param {unknown} id
   * @param {() => unknown} work
   */
  async reply(id, work) {
    let frame;
    try {
      frame = encode({ id, result: await work() });
    } catch (error) {
      if (![HostError, Unsupported, Dismissed].some((kind) => error instanceof kind)) log(error);
      const { code, reason } = error instanceof HostError && error.reason ? error : { code: -32603, reason: "internal" };
      frame = encode({ id, error: { code, message: describe(error), data: { reason, retryable: reason === "internal" } } });
    }
    await this.write(frame);
  }

  /**
   * Runs work with a signal that cancel(key) aborts. It never rejects.
   * @param {(signal: AbortSignal) => unknown} work
   * @param {unknown} [key]
   */
  async start(work, key = Symbol()) {
    const controller = new AbortController();
    this.#running.set(key, controller);
    try {
      await work(controller.signal);
    } catch (error) {
      this.report(error);
    } finally {
      this.#running.delete(key);
    }
  }

  /** @param {unknown} key */
  cancel(key) {
    this.#running.get(key)?.abort(new Cancelled("the host cancelled the request"));
    return this.#running.has(key);
  }

  /** @param {(signal: AbortSignal) => unknown} work */
  enqueue(work) {
    this.events = this.events.then(() => (this.#life.signal.aborted ? undefined : this.start(work)));
  }

  stop() {
    for (const controller of [this.#life, ...this.#running.values()]) controller.abort(new Cancelled("the plugin is stopping"));
  }

  /**
   * Gives the payload of an intercept or event, fetched if the host sent a ref.
   * @param {Json} params
   * @returns {Promise<Json>}
   */
  async payload({ payload, externalized }) {
    if (!externalized?.length) return payload;
    const [{ contentRef, sha256 }] = externalized;
    const pages = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await this.call("host/content/read", { contentRef, offset });
      pages.push(Buffer.from(page.dataBase64, "base64"));
      offset = page.nextOffset;
    }
    const data = Buffer.concat(pages);
    if (createHash("sha256").update(data).digest("hex") !== sha256) throw new HostError(`${contentRef} does not match its SHA-256`);
    return JSON.parse(data.toString());
  }
}

/** Answers the host from a plugin's handlers. */
class Sidecar {
  name = process.env.REASONIX_PLUGIN_NAME || "sidecar";
  editor = process.env.REASONIX_HOST === "reasonix-ls";
  features = (process.env.REASONIX_HOST_FEATURES ?? "").split(",");
  /** @type {Map<string, Handler<any, any>>} Keyed by kind and name, as in "action review". */
  handlers = new Map();
  /** @type {Set<string>} */
  subscriptions = new Set();
  /** @type {Set<string>} */
  slots = new Set();
  /** @type {Record<"actions" | "tools" | "models", Json[]> & {schemes: string[]}} */
  offers = { actions: [], tools: [], models: [], schemes: [] };
  /** @type {Json} */
  session = {};
  ready = false;
  host = new Connection(() => {});
  /** @type {Promise<void> | undefined} */
  #stopped;

  /**
   * @param {string} key
   * @param {Handler<any, any>} handler
   */
  register(key, handler) {
    if (this.handlers.has(key)) throw new Error(`the handler "${key}" is registered twice`);
    this.handlers.set(key, handler);
  }

  /** @param {string} feature */
  supports(feature) {
    return this.editor && this.features.includes(feature);
  }

  /**
   * @param {string} line
   * @param {() => void} finish Called once a shutdown has been answered.
   */
  receive(line, finish) {
    let message;
    try {
      message = { ...JSON.parse(line) };
    } catch {
      console.error("skipped a line that is not JSON-RPC");
      return;
    }
    const { host } = this;
    const { id, method, params = {} } = message;
    if (method === undefined) {
      host.deliver(message);
    } else if (id === undefined) {
      this.#notified(method, params);
    } else if (method === "extension/shutdown") {
      void host.reply(id, () => this.stop((params.timeoutMillis ?? 2000) / 2).then(() => ({ accepted: true }))).finally(finish);
    } else if (method === "extension/provider/stream/open") {
      void host.start((signal) => this.#stream(id, params, signal), `stream ${params.streamId}`);
    } else {
      const key = method === "extension/intercept" ? `intercept ${params.seq}` : Symbol();
      void host.start((signal) => host.reply(id, () => this.#answer(method, params, signal)), key);
      // Reasonix sends no cancellation.
      if (!this.editor && params.timeoutMillis) setTimeout(() => host.cancel(key), params.timeoutMillis).unref();
    }
  }

  /**
   * Gives queued events some time, cancels the rest, and runs onStop, all just once.
   * @param {number} millis
   */
  stop(millis) {
    return (this.#stopped ??= within(millis, this.host.events).then(() => {
      this.host.stop();
      return within(millis, this.#run("stop"));
    }));
  }

  /** @param {"start" | "stop"} hook */
  #run(hook) {
    return this.host.start((signal) => this.handlers.get(hook)?.(undefined, signal));
  }

  /**
   * @param {string} method
   * @param {Json} params
   */
  #notified(method, params) {
    if (method === "extension/initialized") {
      this.ready = true;
      void this.#run("start");
    } else if (method === "extension/intercept/cancel") {
      this.host.cancel(`intercept ${params.seq}`);
    } else if (method === "extension/event") {
      this.#watch(params);
    }
  }

  /** @param {Json} params */
  #watch(params) {
    const watcher = this.handlers.get(`event ${params.event}`);
    if (!watcher) return;
    // The host keeps only its latest objects, so the fetch can't wait for its turn. Its error can.
    const payload = this.host.payload(params);
    payload.catch(() => {});
    this.host.enqueue(async (signal) => watcher(await payload, signal));
  }

  /** @param {string} key */
  #handler(key) {
    const handler = this.handlers.get(key);
    if (!handler) throw new HostError(`this plugin has no handler "${key}"`, "invalid_params", -32602);
    return handler;
  }

  /**
   * @param {string} method
   * @param {Json} params
   * @param {AbortSignal} signal
   * @returns {Promise<Json>}
   */
  async #answer(method, params, signal) {
    switch (method) {
      case "extension/initialize":
        return this.#declare(params);
      case "extension/intercept":
        return this.#intercept(params, signal);
      case "extension/provider/catalog":
        return { providers: this.offers.models };
      case "extension/provider/stream/cancel":
        return { cancelled: this.host.cancel(`stream ${params.streamId}`) };
      case "extension/ui/action":
        try {
          return { accepted: true, message: (await this.#handler(`action ${params.actionId}`)(params.args ?? {}, signal)) ?? undefined };
        } catch (error) {
          log(error);
          return { accepted: false, message: describe(error) };
        }
      case "extension/ui/submit":
        await this.#handler(`form ${params.surfaceId}`)(params.values, signal);
        return { accepted: true };
      case "extension/tool/call":
        try {
          return { content: await this.#handler(`tool ${params.name}`)(params.arguments, signal) };
        } catch (error) {
          log(error);
          return { content: describe(error), isError: true };
        }
      case "extension/mention/suggest":
        return { items: await this.#handler(`suggest ${params.scheme}`)(params.query ?? "", signal) };
      case "extension/mention/resolve":
        return this.#handler(`resolve ${params.scheme}`)(params.id, signal);
      default:
        throw new HostError(`this plugin does not serve ${method}`, "unknown_method", -32601);
    }
  }

  /** @param {Json} hello */
  #declare({ protocolVersion, session, manifest = {} }) {
    const [major] = protocolVersion.split(".");
    if (major !== "1" && major !== "2") throw new HostError("this plugin speaks protocols 1 and 2", "unsupported_version");
    this.session = session;
    const { actions, tools, models, schemes } = this.offers;
    if (major === "1") for (const descriptor of models) delete descriptor.inputModalities;
    /** @param {string} point Only Reasonix's own points have a dot. */
    const fires = (point) => (point === "InferenceDone" ? this.supports("provenance") : this.editor || point.includes("."));
    const lists = {
      subscriptions: [...this.subscriptions].filter(fires),
      replaces: [...this.slots],
      providers: models,
      uiActions: actions,
      tools: tools.map((tool) => tool.name).filter((name) => this.editor || manifest.tools?.includes(name)),
      toolSpecs: this.editor ? tools : [],
      mentions: this.supports("mentions") ? schemes : [],
      provides: (major === "2" && manifest.provides) || [],
    };
    return {
      protocolVersion: major,
      name: this.name,
      version: process.env.REASONIX_PLUGIN_VERSION || "0.0.0",
      stateSchemaVersion: 0,
      ...Object.fromEntries(Object.entries(lists).filter(([, members]) => members.length > 0)),
    };
  }

  /**
   * @param {Json} params
   * @param {AbortSignal} signal
   */
  async #intercept(params, signal) {
    const { event } = params;
    const handler = this.handlers.get(`intercept ${event}`);
    const hasEvent = event.includes(".") && event !== "input.receive";
    const watched = !hasEvent && this.handlers.has(`event ${event}`);
    const payload = handler || watched ? await this.host.payload(params) : undefined;
    if (watched) this.#watch({ event, payload: structuredClone(payload) });
    return (await handler?.(payload, signal)) ?? { decision: "continue" };
  }

  /**
   * @param {unknown} id
   * @param {Json} params
   * @param {AbortSignal} signal
   */
  async #stream(id, { streamId, providerRef, request, seqBase, generation, epoch }, signal) {
    await this.host.reply(id, () => ({ accepted: true }));
    let [seq, lastSeq] = [seqBase, 0];
    let error;
    try {
      for await (const part of this.#handler(`model ${providerRef}`)(request, signal)) {
        for (const chunk of typeof part === "string" ? textChunks(part) : [part]) {
          signal.throwIfAborted();
          await this.host.send({ method: "extension/provider/stream/chunk", params: { streamId, seq, chunk, generation, epoch } });
          lastSeq = seq++;
        }
      }
    } catch (failure) {
      if (!signal.aborted) log(failure);
      error = describe(failure);
    }
    const end = signal.aborted ? { interrupted: true } : { error };
    await this.host.send({ method: "extension/provider/stream/end", params: { streamId, lastSeq, ...end } });
  }
}

/** @param {string} text */
function* textChunks(text) {
  while (text) {
    const splitsPair = (text.codePointAt(MAX_PIECE - 1) ?? 0) > 0xffff;
    const piece = text.slice(0, MAX_PIECE - Number(splitsPair));
    yield { type: "text", text: piece };
    text = text.slice(piece.length);
  }
}

/** @type {(plugin: Plugin) => Sidecar} Lets FakeHost, and nothing outside this file, reach a plugin's sidecar. */
let sidecarOf;

/** A sidecar. Register its handlers before serve(). */
export class Plugin {
  #sidecar = new Sidecar();

  static {
    sidecarOf = (plugin) => plugin.#sidecar;
  }

  /** The name under which the plugin is installed. */
  get name() {
    return this.#sidecar.name;
  }

  /** @returns {string} The first workspace folder, once the handshake has begun. */
  get workspaceRoot() {
    return this.#sidecar.session.workspaceRoot ?? "";
  }

  // What the host may ask.

  /**
   * Rules on a point's payload; undefined passes it on. With a slot, it rules as that slot's owner.
   * @template {Exclude<keyof Payloads, "InferenceDone">} P
   * @param {P} point
   * @param {Handler<Payloads[P], Ruling<Payloads[P]> | void>} handler
   * @param {{slot?: string}} [options]
   */
  intercept(point, handler, { slot } = {}) {
    (slot ? this.#sidecar.slots : this.#sidecar.subscriptions).add(slot || point);
    this.#sidecar.register(`intercept ${point}`, handler);
  }

  /**
   * Watches a point's payload without holding it up.
   * @template {keyof Payloads} P
   * @param {P} point
   * @param {Handler<Payloads[P], unknown>} handler
   */
  on(point, handler) {
    this.#sidecar.subscriptions.add(point);
    this.#sidecar.register(`event ${point}`, handler);
  }

  /**
   * Offers an action. The user sees its result or error.
   * @param {string} actionId
   * @param {string} label
   * @param {Handler<{uri?: string, startLine?: string, endLine?: string}, string | void>} handler
   */
  action(actionId, label, handler) {
    this.#sidecar.offers.actions.push({ actionId, label });
    this.#sidecar.register(`action ${actionId}`, handler);
  }

  /**
   * Takes the answers to a published form, by field key.
   * @param {string} surfaceId
   * @param {Handler<Json, unknown>} handler
   */
  form(surfaceId, handler) {
    this.#sidecar.register(`form ${surfaceId}`, handler);
  }

  /**
   * Offers the model a tool, given its arguments. The model sees its result or error.
   * @param {{name: string, description: string, inputSchema: Json, readOnly?: boolean}} spec
   * @param {Handler<Json, string>} handler
   */
  tool(spec, handler) {
    this.#sidecar.offers.tools.push(spec);
    this.#sidecar.register(`tool ${spec.name}`, handler);
  }

  /**
   * Serves the model "PROVIDER/MODEL". The handler yields text, or chunks of any type.
   * @param {string} name
   * @param {Json} descriptor
   * @param {(request: Request, signal: AbortSignal) => AsyncIterable<string | Json> | Iterable<string | Json>} handler
   */
  model(name, descriptor, handler) {
    const ref = `plugin/${this.name}/${name}`;
    this.#sidecar.offers.models.push({ ...descriptor, ref });
    this.#sidecar.register(`model ${ref}`, handler);
  }

  /**
   * Serves mentions of a scheme: suggest is given what was typed after the colon, and resolve an id.
   * @param {string} scheme
   * @param {{suggest: Handler<string, {id: string, detail?: string}[]>, resolve: Handler<string, {text: string, uri?: string}>}} handlers
   */
  mention(scheme, { suggest, resolve }) {
    this.#sidecar.offers.schemes.push(scheme);
    this.#sidecar.register(`suggest ${scheme}`, suggest);
    this.#sidecar.register(`resolve ${scheme}`, resolve);
  }

  /**
   * Runs once the plugin may call the host. It holds nothing up.
   * @param {(signal: AbortSignal) => unknown} handler
   */
  onStart(handler) {
    this.#sidecar.register("start", (_, signal) => handler(signal));
  }

  /**
   * Cleans up at shutdown or at the end of input. It cannot call the host.
   * @param {() => unknown} handler
   */
  onStop(handler) {
    this.#sidecar.register("stop", handler);
  }

  // What the plugin may ask of the host.

  /**
   * Reports whether the host has a feature.
   * @param {"provenance" | "model" | "documents" | "mentions"} feature
   */
  supports(feature) {
    return this.#sidecar.supports(feature);
  }

  /**
   * Asks the user's model. Name in sources each file whose text is in the messages.
   * @param {string | Message[]} messages
   * @param {{attach?: {uri: string, range?: Range}[], sources?: string[], maxTokens?: number, responseFormat?: string,
   *   signal?: AbortSignal}} [options]
   * @returns {Promise<{text: string, model: string, usage: Usage}>}
   */
  complete(messages, { attach, sources, maxTokens, responseFormat, signal } = {}) {
    if (typeof messages === "string") messages = [{ role: "user", content: messages }];
    const params = { messages, attach, sources, maxTokens, responseFormat: responseFormat ? { type: responseFormat } : undefined };
    return this.#call("host/model/complete", params, { feature: "model", signal });
  }

  /**
   * Reads a file as the editor has it. With changes, it also lists the file's uncommitted lines.
   * @param {string} uri
   * @returns {Promise<Document>}
   */
  async readDocument(uri, { changes = false } = {}) {
    return { changes: [], ...(await this.#call("host/document/read", { uri, changes }, { feature: "documents" })), uri };
  }

  /**
   * Puts edits of a document, as it was read, up for review.
   * @param {Document} document
   * @param {string} title
   * @param {TextEdit[]} edits
   * @returns {Promise<string>} The proposal's id.
   */
  async proposeEdit({ uri, version }, title, edits) {
    return (await this.#call("host/edit/propose", { uri, version, title, edits }, { feature: "documents" })).proposalId;
  }

  /**
   * Replaces this plugin's diagnostics of a document.
   * @param {Document} document
   * @param {Diagnostic[]} items
   * @returns {Promise<boolean>} Whether the host took them.
   */
  async publishDiagnostics({ uri, version }, items) {
    return (await this.#call("host/diagnostics/publish", { uri, version, items }, { feature: "documents" })).accepted;
  }

  /**
   * Shows a surface, or replaces the one with the same id.
   * @param {"notification" | "status" | "card" | "panel" | "form"} kind
   * @param {Json} payload
   * @param {string} [surfaceId]
   */
  async publish(kind, payload, surfaceId = kind) {
    const { editor, session } = this.#sidecar;
    if (kind === "panel" && !editor) kind = "card";
    const { accepted } = await this.#call("host/ui/publish", { surfaceId, sessionId: session.sessionId, generation: session.generation, kind, payload });
    if (!accepted) throw new HostError(`the host did not accept the surface "${surfaceId}"`);
  }

  /**
   * Shows a message once.
   * @param {string} title
   * @param {{body?: string, severity?: Severity}} [more]
   */
  notify(title, more = {}) {
    return this.publish("notification", { title, ...more });
  }

  /**
   * Puts a form to the user. Rejects with Dismissed if nothing was answered.
   * @param {string} message
   * @param {Field[]} fields
   * @param {AbortSignal} [signal]
   * @returns {Promise<Json>} The answers by field key.
   */
  async ask(message, fields, signal) {
    const { sessionId, generation } = this.#sidecar.session;
    const kind = fields.length === 1 ? fields[0]?.kind : "input";
    const question = { surfaceId: "question", sessionId, generation, kind, payload: { message, fields } };
    const { cancelled, values } = await this.#call("host/ui/request", question, { signal });
    if (cancelled || Object.keys(values ?? {}).length === 0) throw new Dismissed("the question was dismissed");
    return values;
  }

  /** @type {(question: string, signal?: AbortSignal) => Promise<boolean>} */
  confirm = (question, signal) => this.#askOne("confirm", question, undefined, signal);

  /** @type {(question: string, signal?: AbortSignal) => Promise<string>} */
  input = (question, signal) => this.#askOne("input", question, undefined, signal);

  /** @type {(question: string, options: string[], signal?: AbortSignal) => Promise<string>} */
  select = (question, options, signal) => this.#askOne("select", question, options, signal);

  /** @type {(question: string, options: string[], signal?: AbortSignal) => Promise<string[]>} */
  multiselect = (question, options, signal) => this.#askOne("multiselect", question, options, signal);

  /**
   * @param {Field["kind"]} kind
   * @param {string} label
   * @param {string[]} [options]
   * @param {AbortSignal} [signal]
   */
  async #askOne(kind, label, options, signal) {
    return (await this.ask(label, [{ key: "value", kind, label, options }], signal)).value;
  }

  /**
   * @param {string} method
   * @param {Json} params
   * @param {{feature?: string, signal?: AbortSignal}} [options]
   * @returns {Promise<any>}
   */
  async #call(method, params, { feature, signal } = {}) {
    const sidecar = this.#sidecar;
    if (feature && !sidecar.supports(feature)) throw new Unsupported(`${method} is unsupported: this host lacks the feature "${feature}"`);
    if (!sidecar.ready) throw new HostError(`${method}: the handshake is not over; call from onStart or later`);
    return sidecar.host.call(method, params, signal);
  }

  /** Serves on stdin and stdout, and ends the process when the host stops. console.log then goes to the host's log. */
  serve() {
    const sidecar = this.#sidecar;
    const exit = () => process.exit();
    globalThis.console = new Console(process.stderr);
    process.stdout.on("error", exit);
    // The wait for a turn of the event loop lets a cancellation in while a model streams.
    sidecar.host = new Connection((frame) => new Promise((resolve) => process.stdout.write(frame, () => setImmediate(resolve))));
    // Lines are split here because readline also ends one at U+2028, which JSON leaves unescaped.
    let rest = "";
    process.stdin.setEncoding("utf8").on("data", (text) => {
      const lines = String(text).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      for (const line of lines) sidecar.receive(line, exit);
    });
    process.stdin.on("end", () => sidecar.stop(GRACE_MILLIS).finally(exit));
  }
}

/**
 * Plays reasonix-ls or Reasonix to a plugin in this process. It records what the plugin sends, and
 * checks no range, version or manifest.
 */
export class FakeHost {
  /** @type {Map<string, string>} Text by URI. All of it counts as changed. */
  documents = new Map();
  /** @type {string[]} What the model says, in turn. */
  replies = [];
  /** @type {unknown[]} What the user answers, in turn. Then they dismiss. */
  answers = [];
  /** @type {Json} */
  declaration = {};
  /** @type {Record<string, (params: Json) => Json | Promise<Json>>} Replace one to answer otherwise, or to throw a HostError. */
  serves = {
    "host/model/complete": () => {
      if (this.replies.length === 0) throw new HostError("FakeHost.replies is empty");
      return { text: this.replies.shift(), model: "fake/model", usage: {} };
    },
    "host/document/read": ({ uri, changes }) => {
      const text = this.documents.get(uri);
      if (text === undefined) throw new HostError(`FakeHost.documents lacks ${uri}`);
      return { text, version: 1, languageId: "plaintext", changes: changes ? [rangeOf(text, 0, text.length)] : [] };
    },
    "host/edit/propose": () => ({ proposalId: "proposal" }),
    "host/diagnostics/publish": () => ({ accepted: true }),
    "host/ui/publish": () => ({ accepted: true }),
    "host/ui/request": ({ payload: { fields } }) => {
      const entries = this.answers.splice(0, fields.length).map((answer, index) => [fields[index].key, answer]);
      return { cancelled: entries.length === 0, values: Object.fromEntries(entries) };
    },
  };
  /** @type {Json[]} */
  #sent = [];
  /** @type {unknown[]} */
  #errors = [];
  #seq = 0;
  #sidecar;
  #host;

  /**
   * Shakes hands with a plugin.
   * @param {Plugin} plugin
   */
  static async start(plugin, { reasonix = false, root = process.cwd() } = {}) {
    const fake = new FakeHost(plugin, reasonix);
    const session = { sessionId: "test", generation: 1, workspaceRoot: root };
    fake.declaration = await fake.request("extension/initialize", { protocolVersion: "2", session });
    await fake.#host.send({ method: "extension/initialized", params: {} });
    return fake;
  }

  /**
   * @private
   * @param {Plugin} plugin
   * @param {boolean} reasonix
   */
  constructor(plugin, reasonix) {
    const sidecar = (this.#sidecar = sidecarOf(plugin));
    sidecar.editor = !reasonix;
    sidecar.features = ["provenance", "model", "documents", "mentions"];
    sidecar.host = new Connection((frame) => this.#receive(JSON.parse(frame)));
    sidecar.host.report = (error) => this.#errors.push(error);
    this.#host = new Connection((frame) => sidecar.receive(frame, () => {}));
  }

  /**
   * Sends any request. Gives its result once the watchers are idle, or rejects with a HostError.
   * @param {string} method
   * @param {Json} params
   */
  async request(method, params) {
    const result = await this.#host.call(method, params);
    await this.#settle();
    return result;
  }

  /** @type {(point: keyof Payloads, payload: Json) => Promise<Json>} */
  intercept = (event, payload) => this.request("extension/intercept", { event, seq: ++this.#seq, payload });

  /** @type {(actionId: string, args?: Record<string, string>) => Promise<Json>} */
  action = (actionId, args) => this.request("extension/ui/action", { actionId, args });

  /** @type {(name: string, args: Json) => Promise<Json>} */
  tool = (name, args) => this.request("extension/tool/call", { name, arguments: args });

  /**
   * Sends an event and waits for its watcher, whose error is thrown here.
   * @param {keyof Payloads} event
   * @param {Json} payload
   */
  async event(event, payload) {
    await this.#host.send({ method: "extension/event", params: { event, payload } });
    await this.#settle();
  }

  /**
   * Lists the params of each message of that method that the plugin has sent.
   * @param {string} method
   * @returns {Json[]}
   */
  sent(method) {
    return this.#sent.filter((message) => message.method === method).map((message) => message.params);
  }

  close() {
    return this.#sidecar.stop(60_000);
  }

  async #settle() {
    await this.#sidecar.host.events;
    if (this.#errors.length > 0) throw this.#errors.shift();
  }

  /** @param {Json} message */
  #receive(message) {
    if (message.method === undefined) return this.#host.deliver(message);
    this.#sent.push(message);
    if (message.id !== undefined) void this.#host.reply(message.id, () => this.serves[message.method]?.(message.params));
  }
}
