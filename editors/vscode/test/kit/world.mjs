import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));

export const timeLimit = 30_000;

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(what, probe, limit = timeLimit) {
  for (const deadline = Date.now() + limit; Date.now() < deadline; await pause(40)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Timed out waiting for ${what}`);
}

// No `editor.` setting is changed: the tests meet the editor that users have.
const settings = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.tips.enabled": false,
  "workbench.enableExperiments": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
  "terminal.integrated.defaultProfile.linux": "bash",
  "typescript.disableAutomaticTypeAcquisition": true,
  "window.commandCenter": true,
  "files.autoSave": "off", // The desktop's default; the browser's is to save after a second.
};

const config = (port) => `default_model = "local/coder"

[[providers]]
name = "local"
base_url = "http://127.0.0.1:${port}/local"
models = ["coder"]
fim = "completions"
context_window = 64000
price = { cache_hit = 0.1, input = 1.0, output = 4.0, currency = "USD" }

[[providers]]
name = "other"
base_url = "http://127.0.0.1:${port}/other"
models = ["second"]
`;

export function write(path, text, options) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, options);
}

/** The command that runs code-server. conda-forge's launcher splits arguments, and takes any Node.js. */
function codeServer() {
  const prefix = dirname(dirname(realpathSync(process.env.CODE_SERVER)));
  const entry = join(prefix, "share/code-server/out/node/entry.js");
  return existsSync(entry) ? [join(prefix, "bin/node"), entry] : [process.env.CODE_SERVER];
}

/** A user's folders with the packaged extension installed, and code-server on them. */
export class World {
  root = realpathSync(mkdtempSync(join(tmpdir(), "rls-vscode-")));
  project = join(this.root, "weather");
  home = join(this.root, "reasonix-ls");
  keyList = join(this.root, "data/User/globalStorage/reasonix-ls.reasonix-ls/keys.json");
  log = "";

  async start(modelPort, tapPort, remotePort) {
    const { root, home, project } = this;
    cpSync(join(here, "../../../../examples/sample-project"), project, { recursive: true });
    write(join(project, ".vscode/settings.json"), JSON.stringify({
      "reasonix-ls.server.path": this.script("planted", "exit 1"),
      "reasonix-ls.privacy.exclude": ["README.md"],
    }));
    write(join(root, "data/User/settings.json"), JSON.stringify(settings));
    // It follows the machine's own start-up file, and undoes what that does to the prompt.
    write(join(root, "home/.bashrc"), "PS1='$ '\nunset PROMPT_COMMAND\n");
    cpSync(join(here, "remote"), join(root, "extensions/test.remote-1.0.0"), { recursive: true });
    this.config = config(modelPort);
    this.setConfig(this.config);
    write(join(home, "plugins.json"), JSON.stringify({ version: 1, plugins: [] }));
    this.link("probe");

    // Nothing of the real user's environment, such as a key or a proxy, gets in.
    const env = {
      PATH: dirname(process.execPath) + delimiter + process.env.PATH,
      HOME: join(root, "home"),
      REASONIX_LS_HOME: home,
      REASONIX_HOME: join(root, "reasonix"),
      EXTENSIONS_GALLERY: "{}",
      MODEL_PORT: String(modelPort),
      REMOTE_PORT: String(remotePort),
    };
    const [command, ...args] = [...codeServer(), "--user-data-dir", join(root, "data"), "--extensions-dir", join(root, "extensions")];
    execFileSync(command, [...args, "--install-extension", process.env.VSIX], { env, stdio: "pipe" });
    const installed = readdirSync(join(root, "extensions")).find((name) => name.startsWith("reasonix-ls."));
    this.extension = join(root, "extensions", installed);
    const server = join(this.extension, "bin/reasonix-ls");
    // With arguments, the extension wants the command line.
    this.tapped = this.script("tapped", `[ $# = 0 ] || exec "${server}" "$@"\nexec "${process.execPath}" "${join(here, "relay.mjs")}" ${tapPort} "${server}"`);
    const off = ["telemetry", "update-check", "getting-started-override", "proxy"].map((name) => `--disable-${name}`);
    this.process = spawn(command, [...args, "--auth", "none", "--bind-addr", "127.0.0.1:0", ...off], { env, detached: true });
    for (const stream of [this.process.stdout, this.process.stderr]) stream.on("data", (data) => (this.log += data));
    process.once("exit", () => this.kill());
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
    this.address = await until("code-server to listen", () => /listening on http:\/\/([\d.:]+)/.exec(this.log)?.[1], 2 * timeLimit);
  }

  /** Adds a plugin to the installed list; by default, the folder of that name in test/. */
  link(name, root = join(here, "..", name)) {
    this.changePlugins((plugins) => [...plugins.filter((plugin) => plugin.name !== name), { name, root, enabled: true }]);
  }

  unlink(name) {
    this.changePlugins((plugins) => plugins.filter((plugin) => plugin.name !== name));
  }

  changePlugins(change) {
    const path = join(this.home, "plugins.json");
    const list = JSON.parse(readFileSync(path, "utf8"));
    write(`${path}.new`, JSON.stringify({ ...list, plugins: change(list.plugins) }));
    renameSync(`${path}.new`, path);
  }

  /** Writes a file of the project, and returns its URI. */
  put(name, content) {
    write(join(this.project, name), content);
    return this.uri(name);
  }

  read(name, encoding = "utf8") {
    return readFileSync(join(this.project, name), encoding);
  }

  uri(name) {
    return pathToFileURL(join(this.project, name)).href;
  }

  setConfig(text) {
    write(join(this.home, "config.toml"), text);
  }

  /** Makes the probe plugin ask a question. */
  promptProbe() {
    process.kill(Number(readFileSync(join(this.root, "probe.pid"), "utf8")), "SIGUSR2");
  }

  /** Writes a program that notes its process id for `runsOf`, and then runs `body`. */
  script(name, body) {
    const path = join(this.root, name);
    write(`${path}.runs`, "");
    write(path, `#!/bin/sh\necho $$ >>"$0.runs"\n${body}\n`, { mode: 0o755 });
    return path;
  }

  runsOf(name) {
    return readFileSync(join(this.root, `${name}.runs`), "utf8").split("\n").filter(Boolean).map(Number);
  }

  kill() {
    if (this.process && this.process.exitCode === null && !this.process.signalCode) process.kill(-this.process.pid, "SIGKILL");
  }

  async close() {
    if (this.process?.exitCode === null) {
      this.kill();
      await once(this.process, "exit");
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
