import js from "@eslint/js";

// tsc knows the names of Node and of the browser.
export default [js.configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error" } }];
