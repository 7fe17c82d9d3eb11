// Usage: node build.mjs FOLDER
//
// Bundles the extension and its webviews into FOLDER/dist, and gathers the
// licences of the packages that went in.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const folder = process.argv[2] ?? ".";
const common = { bundle: true, minify: true, metafile: true, outdir: join(folder, "dist"), logLevel: "warning" };
const results = await Promise.all([
  build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", target: "node20", external: ["vscode"] }),
  build({
    ...common,
    entryPoints: ["webview/chat.ts", "webview/plugins.ts", "webview/consent.ts", "webview/style.css"],
    target: "es2022",
    loader: { ".ttf": "file" },
  }),
]);

// Each of these grammars only includes VS Code's own; src/review/languages.ts says why.
for (const { scopeName, path } of JSON.parse(readFileSync("package.json", "utf8")).contributes.grammars) {
  writeFileSync(join(folder, path), JSON.stringify({ scopeName, patterns: [{ include: scopeName.replace(".reasonix-ls", "") }] }));
}

const inputs = results.flatMap((result) => Object.keys(result.metafile.inputs));
const packages = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [...packages].sort().flatMap((root) =>
  readdirSync(root)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `== ${root.split("node_modules/").at(-1)}\n\n${readFileSync(join(root, name), "utf8")}`),
);
writeFileSync(join(folder, "dist", "THIRD-PARTY.txt"), notices.join("\n\n"));
