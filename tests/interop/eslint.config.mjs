// The rules for the HTML report's script. `npm run lint` runs ESLint from the repository's root.

import js from "@eslint/js";
import globals from "globals";

const MARKUP_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "srcdoc"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
      // The page looks for control characters in order to show them.
      "no-control-regex": "off",
      "no-restricted-properties": ["error", ...MARKUP_SINKS.map((property) => ({ property, message: "Build elements: a run's text is never markup." }))],
    },
  },
];
