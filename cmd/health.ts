import { probeHealth } from "../src/app/health/mod.ts";
import { HEALTH_STATES } from "../src/contracts/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { healthLine } from "../src/interfaces/cli/views/care-views.ts";

export const health = defineTool({
  description: "Tell a monitor whether scans are running: exit 0 for OK, 1 for warning, 2 for critical",
  async run(_args, context) {
    const probe = await probeHealth(() => context.config);
    if (context.json) context.out.json(probe);
    else context.out.lines([healthLine(probe)]);
    return HEALTH_STATES.indexOf(probe.state);
  },
});

if (import.meta.main) await runTool(health, "health");
