import { probeHealth } from "../src/app/health/mod.ts";
import { HEALTH_STATES } from "../src/contracts/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { healthLine } from "../src/interfaces/cli/views/health-line.ts";

export const health = defineTool({
  description: "Check that scans are running, for a monitoring system. Exits 0 for OK, 1 for warning, 2 for critical",
  run(_args, context) {
    const probe = probeHealth(() => context.config);
    return { value: probe, view: () => [healthLine(probe)], exit: HEALTH_STATES.indexOf(probe.state) };
  },
});

if (import.meta.main) await runTool(health, "health");
