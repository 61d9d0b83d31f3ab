// ESLint's settings. Its packages are in .build/node, where a plain import would not look.
import { createRequire } from "node:module";

const require = createRequire(new URL("../../.build/node/", import.meta.url));
const globals = require("globals");

export default [
  require("@eslint/js").configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    // These set a control's value by script, and so pass even if no player can work the control.
    files: ["tests/web/*.mjs"],
    rules: {
      "no-restricted-syntax": [
        "error",
        "MemberExpression[property.name=/^(selectOption|setInputFiles)$/]",
        "MemberExpression[object.name='page'][property.name='fill']",
      ],
    },
  },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
];
