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
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
];
