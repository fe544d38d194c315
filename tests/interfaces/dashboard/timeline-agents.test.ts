import { expect, test } from "bun:test";
import type { Evidence, Finding } from "../../../src/contracts/mod.ts";
import {
  buildTimelineSteps,
  describeAgent,
} from "../../../src/interfaces/dashboard/page/findings/detail/timeline-steps.ts";

function call(id: string, second: number, fields: Partial<Evidence> = {}): Evidence {
  const time = `2026-03-01T10:00:0${second}.000Z`;
  const blank = { reason: null, rules: [], headlines: [], locator: "" };
  return { ...blank, event_id: id, kind: "call", time, tool: "Bash", summary: id, outcome: "succeeded", ...fields };
}

test("another agent's evidence takes its place in time, under that agent's name", () => {
  const own = [call("spawn", 1), call("run", 3, { rules: ["download-run"] })];
  const evidence = [call("download", 2, { subagent: "a" }), own[1]];
  const finding = { id: "f", asked: null, evidence, rule_details: [], severity: "HIGH" } as unknown as Finding;
  const events = own.map((item) => ({ ...item, id: item.event_id, thread: "", effects: [], matches: [], skipped: 0 }));
  const steps = buildTimelineSteps(finding, { events, cut: false });
  expect(steps.map(({ id }, at) => [describeAgent(steps, at), id])).toEqual([
    ["Main agent", "spawn"],
    ["Sub-agent a", "download"],
    ["Main agent", "run"],
  ]);
});
