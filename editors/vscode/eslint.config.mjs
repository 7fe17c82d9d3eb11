import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist"] },
  js.configs.recommended,
  { files: ["**/*.{mjs,cjs}"], languageOptions: { globals: globals.node } },
  {
    files: ["**/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["src/**/*.ts"],
    ignores: ["src/rules/keyboard.ts"],
    rules: {
      "no-restricted-properties": ["error", ...["showTextDocument", "showQuickPick", "showInputBox", "showOpenDialog", "createQuickPick", "createInputBox", "createWebviewPanel"].map((property) =>
        ({ property, message: "It takes the keyboard: go through src/rules/keyboard.ts." }))],
    },
  },
);
