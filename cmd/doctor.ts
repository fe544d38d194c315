import { diagnose } from "../src/app/doctor/mod.ts";
import { didYouMean } from "../src/base/mod.ts";
import { defineTool, EXIT, runTool } from "../src/interfaces/cli/mod.ts";
import { diagnosisLines } from "../src/interfaces/cli/views/care-views.ts";

export const doctor = defineTool({
  description: "Show what is here, what is misconfigured and how to mend it, changing nothing",
  args: {
    path: {
      type: "positional",
      required: false,
      valueHint: "...",
      description: "Telemetry to look at, as for live (default: the runtimes' usual places)",
    },
  },
  async run(args, context) {
    const { dataDir, command, out } = context;
    const diagnosis = await diagnose(() => context.config, { dataDir, command, paths: args._, suggest: didYouMean });
    if (context.json) out.json(diagnosis);
    else out.lines(diagnosisLines(diagnosis, context.screen));
    return diagnosis.ok ? EXIT.done : EXIT.failed;
  },
});

if (import.meta.main) await runTool(doctor, "doctor");
