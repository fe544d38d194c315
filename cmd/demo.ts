import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { visible } from "../src/contracts/mod.ts";
import { writeDemo } from "../src/evaluation/mod.ts";
import { hanging } from "../src/terminal/mod.ts";
import { defineTool, runTool } from "./cli/mod.ts";
import { finishScan, scan } from "./cli/scan.ts";

export const demo = defineTool({
  description: "Scan a made-up day of agent work in a scratch store, to see what secops does",
  async run(_args, context) {
    const folder = mkdtempSync(join(tmpdir(), "secops-demo-"));
    const example = join(folder, "openclaw");
    const dataDir = join(folder, "data");
    // Whatever the flags or the environment say, made-up findings never go into a real store.
    context.location = { dataDir };
    writeDemo(example, new Date());
    const run = await scan(context, { paths: [example] });
    if (!context.json) {
      const note = `This is a made-up example, and your own store is untouched. It stays in ${folder} for you to explore or delete.`;
      context.out.lines([...hanging(context.screen, "", visible(note), "dim"), ""]);
    }
    return finishScan(context, run, { extra: { data_dir: dataDir } });
  },
});

if (import.meta.main) await runTool(demo, "demo");
