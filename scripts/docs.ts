/** `scripts/bun run docs`: rewrites the generated parts of the manual's reference pages. */
import { updatedPages } from "./docs/pages.ts";

for (const { path, text } of await updatedPages()) await Bun.write(path, text);
