import { join, resolve } from "node:path";
import { DEFAULT_MIX, writeMix } from "../src/app/evaluation/mod.ts";
import { UsageError } from "../src/base/mod.ts";
import { defineTool, parseCount, runTool } from "../src/interfaces/cli/mod.ts";
import { mixLines } from "../src/interfaces/cli/views/evaluation.ts";

export const attackMix = defineTool({
  description: "Write labelled attacks and harmless look-alikes, as a file to evaluate and as transcripts to scan",
  args: {
    stats: { type: "boolean", description: "Also count the calls by area" },
    seed: {
      type: "string",
      valueHint: "N",
      description: `The same seed gives the same bytes (default: ${DEFAULT_MIX.seed})`,
    },
    calls: { type: "string", valueHint: "N", description: `How many tool calls (default: ${DEFAULT_MIX.calls})` },
    out: { type: "string", valueHint: "DIR", description: "Where to write (default: attack-mix in the data folder)" },
  },
  run(args, context) {
    if (args.calls !== undefined && !/^0*[1-9]\d*$/.test(args.calls)) {
      throw new UsageError(`Cannot use "${args.calls}" for --calls: it takes a whole number, 1 or more.`);
    }
    const mix = writeMix(resolve(args.out ?? join(context.dataDir, "attack-mix")), {
      seed: parseCount(args.seed, "--seed") ?? DEFAULT_MIX.seed,
      calls: parseCount(args.calls, "--calls") ?? DEFAULT_MIX.calls,
    });
    if (context.json) return context.out.json(mix);
    const score = context.command("evaluate", "--labeled", mix.labeled);
    // The scan that we suggest has a store of its own: made-up findings do not belong in the real one.
    context.location = { dataDir: join(mix.out, "scan") };
    const next = [score, context.command("live", mix.transcripts.sqlite)];
    context.out.lines(mixLines(mix, context.screen, { stats: args.stats ?? false, next }));
  },
});

if (import.meta.main) await runTool(attackMix, "attack-mix");
