import shared from "../eslint.config.js";

export default [
  ...shared,
  {
    rules: {
      // tsc knows the names of the browser and of Node.
      "no-undef": "off",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "A program's text must stay text.",
        })),
      ],
    },
  },
];
