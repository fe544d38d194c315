import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readAll } from "./reader.ts";
import { folderSnapshot } from "./scratch.ts";

const DATA = join(import.meta.dir, "../../../shared/data");
const REFUSED_LOGINS = 1;
const isAbsent = !existsSync(DATA);
if (isAbsent) console.warn("Skipping the real transcripts: ../shared/data is absent");

describe.skipIf(isAbsent)("real samples", () => {
  test.each([
    ["claude-code/2.1.19-subagent-in-progress-records", { Skill: 1, Task: 1, Bash: 9, Read: 9, Glob: 1, Write: 1 }],
    [
      "claude-code/2.1.101-web-write-agent",
      { Bash: 9, WebFetch: 3, Read: 3, Write: 3, Agent: 2, ToolSearch: 2, Glob: 2, Skill: 2, ExitPlanMode: 1, Edit: 1 },
    ],
    ["claude-code/2.1.170-recent", { Bash: 21, Edit: 7, Read: 3 }],
    ["claude-code/2.1.63-subagent-own-file", { WebSearch: 2, Bash: 1 }],
    ["codex/0.118.0-exec-end-events", { exec_command: 32, apply_patch: 1 }],
    [
      "codex/0.126.0-alpha.8-desktop-web-stdin-patch",
      { exec_command: 26, web_search_call: 2, write_stdin: 2, apply_patch: 1 },
    ],
    ["codex/0.139.0-review-subagent", { exec_command: 8 }],
    ["openclaw/chat", { read: 3, exec: 1 }],
    ["openclaw/browser", { browser: 1 }],
  ])("%s has its listed calls", async (name, expected) => {
    const { calls, skipped } = await readAll(join(DATA, `transcripts/${name}.jsonl`));
    const counts = [
      ...Map.groupBy(
        calls.filter((call) => call.counted),
        (call) => call.tool,
      ),
    ].map(([tool, group]) => [tool, group.length]);
    expect(Object.fromEntries(counts)).toEqual(expected);
    expect(skipped).toEqual([]);
  });

  test.each([
    ["claude-code/2.1.19-subagent-in-progress-records", 22],
    ["claude-code/2.1.101-web-write-agent", 28],
    ["codex/0.118.0-exec-end-events", 33],
    // 28 outputs, the status of 2 searches, and 2 exits that a poll saw.
    ["codex/0.126.0-alpha.8-desktop-web-stdin-patch", 32],
  ])("%s has %d results", async (name, count) => {
    const { results } = await readAll(join(DATA, `transcripts/${name}.jsonl`));
    expect(results.filter(({ key }) => !key.includes(":attachment:"))).toHaveLength(count);
  });

  test("the corrupt header is reported, and still names the session", async () => {
    const path = join(DATA, "transcripts/openclaw/corrupt-header.jsonl");
    const { calls, results, skipped } = await readAll(path);
    expect([calls.length, results.length]).toEqual([3, 2]);
    expect(calls[0]).toMatchObject({ session: { id: "b3db607f-7ae8-4089-b806-44800e961672" }, cwd: "/app" });
    expect(skipped).toEqual([{ locator: expect.stringMatching(/header\.jsonl:1$/), reason: "not valid JSON" }]);
  });

  test.each([
    ["2026.3.28", 32, 2],
    ["2026.9.6", 34, 3],
  ])("OpenClaw %s has %d calls in 8 sessions, and is left as it was", async (release, total, audited) => {
    const folder = join(DATA, "openclaw", release);
    const before = folderSnapshot(folder);
    const { counted, calls, results, events, skipped, errors } = await readAll(folder);
    expect(counted).toHaveLength(total);
    expect(new Set(calls.map((call) => call.session.id)).size).toBe(8);
    expect(calls.filter((call) => call.session.key === "agent:main:incident")).toHaveLength(7);
    expect(calls.find((call) => call.text === "pwd")?.session.parent).toBe("agent:main:tools");
    expect(results.filter((result) => result.outcome === "denied")).toHaveLength(2);
    expect(results.filter((result) => result.outcome === "failed")).toHaveLength(3);
    expect(events.filter((event) => event.kind === "record")).toHaveLength(audited + REFUSED_LOGINS);
    expect([...skipped, ...errors]).toEqual([]);
    expect(folderSnapshot(folder)).toEqual(before);
  });
});
