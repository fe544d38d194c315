/** Prints the page's bundle as JSON. */

import { join } from "node:path";
import { sha256 } from "../../../base/hash/mod.ts";
import type { PageBundle } from "../mod.ts";

const { outputs } = await Bun.build({
  entrypoints: [join(import.meta.dir, "../page/main.tsx")],
  format: "iife",
  minify: true,
  // Set here because tsconfig.json is not read in an installed package.
  jsx: { runtime: "automatic", importSource: "preact", development: false },
});

async function readOutput(extension: string): Promise<string> {
  return (await outputs.find(({ path }) => path.endsWith(extension))?.text()) ?? "";
}

const [script, styles] = await Promise.all([readOutput(".js"), readOutput(".css")]);
const bundle: PageBundle = { script, styles, hash: sha256(script + styles, 16) };
await Bun.write(Bun.stdout, JSON.stringify(bundle));
