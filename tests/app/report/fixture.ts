import { join } from "node:path";
import { createApp } from "../../../src/app/app.ts";
import { createDemoMachine } from "../../../src/app/demo/mod.ts";
import { gatherReport, resolvePeriod } from "../../../src/app/report/mod.ts";
import { runLive } from "../../../src/app/scan.ts";

/** Midnight in UTC, on a day of March 2025. */
export function day(number: number): number {
  return Date.UTC(2025, 2, number);
}

type Call = [time: number, command: string, output?: string];

/** An empty machine, to which Claude Code sessions can be added. */
export function createReportMachine() {
  const machine = createDemoMachine();
  const { store, config } = machine;
  const app = createApp(store, config, { warn() {} });
  return {
    ...machine,
    app,
    async addSession(sessionId: string, calls: Call[], cwd = "/home/dev/shop") {
      const records = calls.flatMap(([time, command, output = "ok"], n) => {
        const [id, timestamp] = [`${sessionId}-${n}`, new Date(time).toISOString()];
        const result = {
          type: "tool_result",
          tool_use_id: id,
          content: output,
          is_error: output.startsWith("Blocked"),
        };
        return Object.entries({
          assistant: { type: "tool_use", id, name: "Bash", input: { command } },
          user: result,
        }).map(([role, block]) => ({
          type: role,
          sessionId,
          uuid: id + role,
          cwd,
          timestamp,
          message: { role, content: [block] },
        }));
      });
      const path = join(config.home, ".claude/projects/shop", `${sessionId}.jsonl`);
      await Bun.write(path, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    },
    scan: () => runLive(store, config, { notify: false }),
    report: (given = {}, now = Date.now()) => gatherReport(app, resolvePeriod(given, now), now),
  };
}
