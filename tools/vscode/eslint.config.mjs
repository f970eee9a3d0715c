import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "out"] },
  {
    files: ["**/*.ts"],
    extends: [js.configs.recommended, typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: ["test"] }] },
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "Property[key.name='shell']", message: "Users' text must not go through a shell." },
        { selector: "ImportSpecifier[imported.name=/^exec(Sync)?$/]", message: "This starts a shell." },
      ],
    },
  },
  {
    files: ["src/run/**"],
    rules: { "no-restricted-imports": ["error", { patterns: ["vscode*", "../editor/*"] }] },
  },
);
