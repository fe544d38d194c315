import { join, resolve } from "node:path";
import { DEFAULT_MIX, isWithinLimits, writeMix } from "../src/app/evaluation/mod.ts";
import { UsageError } from "../src/base/mod.ts";
import { defineTool, parseCount, runTool } from "../src/interfaces/cli/mod.ts";
import { mixLines } from "../src/interfaces/cli/views/evaluation.ts";

export const attackMix = defineTool({
  description:
    "Generate test data: labelled attacks and harmless look-alikes, as a file to evaluate and transcripts to scan",
  args: {
    stats: { type: "boolean", description: "Also show how many calls there are for each kind of attack" },
    seed: {
      type: "string",
      valueHint: "N",
      description: `The random seed. The same seed gives identical files (default: ${DEFAULT_MIX.seed})`,
    },
    calls: {
      type: "string",
      valueHint: "N",
      description: `How many tool calls to generate (default: ${DEFAULT_MIX.calls})`,
    },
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
    const canEvaluate = isWithinLimits(mix.labeled, mix.calls);
    const next = canEvaluate ? [context.command("evaluate", "--labeled", mix.labeled)] : [];
    // The suggested scan gets its own data folder, because made-up findings do not belong in the real store.
    context.location = { dataDir: join(mix.out, "scan") };
    next.push(context.command("live", mix.transcripts.sqlite));
    const notes = canEvaluate
      ? []
      : ["The labelled file is too large for evaluate and tune. Use fewer --calls for them."];
    return { value: mix, notes, view: () => mixLines(mix, context.screen, { stats: args.stats ?? false, next }) };
  },
});

if (import.meta.main) await runTool(attackMix, "attack-mix");
