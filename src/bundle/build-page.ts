/** Prints the page's bundle as JSON. */
import { join } from "node:path";
import type { PageBundle } from "../dashboard/mod.ts";

const { outputs } = await Bun.build({
  entrypoints: [join(import.meta.dir, "../dashboard/page/main.tsx")],
  format: "iife",
  minify: true,
  // Said here, since tsconfig.json is not read in an installed package.
  jsx: { runtime: "automatic", importSource: "preact", development: false },
});

async function textOf(extension: string): Promise<string> {
  return (await outputs.find(({ path }) => path.endsWith(extension))?.text()) ?? "";
}

const [script, styles] = await Promise.all([textOf(".js"), textOf(".css")]);
const bundle: PageBundle = { script, styles, hash: Bun.SHA256.hash(script + styles, "hex").slice(0, 16) };
await Bun.write(Bun.stdout, JSON.stringify(bundle));
