import js from "@eslint/js";

export default [
  js.configs.recommended,
  // tsc knows the browser's names and those that the page's scripts share.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["web/stepper/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-unused-vars": ["error", { vars: "local" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "A program's text must stay text.",
        })),
      ],
    },
  },
];
