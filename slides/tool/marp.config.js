import { fileURLToPath } from "node:url";

// Marp would fetch emoji and formula fonts from the network, and a lecture hall may have none.
export default {
  html: true,
  lang: "en",
  theme: fileURLToPath(new URL("../theme.css", import.meta.url)),
  options: { emoji: { shortcode: false, unicode: false }, math: false },
};
