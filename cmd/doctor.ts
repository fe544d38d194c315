import { diagnose } from "../src/app/doctor/mod.ts";
import { defineTool, EXIT, runTool } from "../src/interfaces/cli/mod.ts";
import { diagnosisLines } from "../src/interfaces/cli/views/doctor-report.ts";

export const doctor = defineTool({
  description: "Check the set-up and show how to fix each problem. It changes nothing",
  args: {
    path: {
      type: "positional",
      required: false,
      valueHint: "...",
      description: "Agent telemetry to check, as for the live command (default: each runtime's default location)",
    },
  },
  async run(args, context) {
    const { dataDir, command, screen } = context;
    const diagnosis = await diagnose(() => context.config, { dataDir, command, paths: args._ });
    const exit = diagnosis.ok ? EXIT.done : EXIT.failed;
    return { value: diagnosis, view: () => diagnosisLines(diagnosis, screen), exit };
  },
});

if (import.meta.main) await runTool(doctor, "doctor");
