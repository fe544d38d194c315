/** Prints the OpenClaw plugin as one module for Node. */
import { join } from "node:path";

const { outputs } = await Bun.build({
  entrypoints: [join(import.meta.dir, "entry.ts")],
  target: "node",
  format: "esm",
  minify: true,
  // The guard never loads a runtime's reader, and Node would fail on the Bun modules that readers import.
  external: ["*/runtime-reader.ts"],
});

await Bun.write(Bun.stdout, (await outputs[0]?.text()) ?? "");
