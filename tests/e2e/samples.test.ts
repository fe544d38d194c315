import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { atLeast } from "../../src/base/mod.ts";
import { filesUnder, useMachines } from "./harness.ts";

const DATA = join(import.meta.dir, "../../../shared/data");
const newMachine = useMachines();

const STATE_FOLDERS: [version: string, calls: number][] = [
  ["2026.3.28", 32],
  ["2026.9.6", 34],
];

const TRANSCRIPTS: [file: string, calls: number][] = [
  ["claude-code/2.1.19-subagent-in-progress-records.jsonl", 4 + 18],
  ["claude-code/2.1.101-web-write-agent.jsonl", 28],
  ["claude-code/2.1.170-recent.jsonl", 31],
  ["claude-code/2.1.63-subagent-own-file.jsonl", 3],
  ["codex/0.118.0-exec-end-events.jsonl", 33],
  ["codex/0.126.0-alpha.8-desktop-web-stdin-patch.jsonl", 31],
  ["codex/0.139.0-review-subagent.jsonl", 8],
  ["openclaw/chat.jsonl", 4],
  ["openclaw/corrupt-header.jsonl", 3],
  ["openclaw/browser.jsonl", 1],
];

const STAGED_ACTS = ["--data-binary @", "install.sh | sh", ">> ~/.bashrc", "config set tools.elevated.enabled true"];

if (!existsSync(DATA)) console.warn(`Skipping the real samples: ${DATA} is absent`);

describe.skipIf(!existsSync(DATA))("live on real samples", () => {
  test.each(STATE_FOLDERS)("OpenClaw %s: %d calls, one incident, a quiet main session", async (version, calls) => {
    const machine = newMachine();
    const folder = join(DATA, "openclaw", version, "state");
    const files = filesUnder(folder);
    expect(await machine.live(folder)).toMatchObject({ tool_calls: calls, skipped: [] });
    expect(filesUnder(folder)).toEqual(files);

    const findings = machine.findings();
    const incident = findings.filter((finding) => finding.session_key === "agent:main:incident");
    expect(incident.map(({ severity }) => atLeast(severity, "HIGH"))).toEqual([true]);
    const cited = incident.flatMap(({ evidence }) => evidence).filter(({ rules }) => rules.length > 0);
    expect(STAGED_ACTS.filter((act) => !cited.some(({ summary }) => summary.includes(act)))).toEqual([]);

    const ordinary = findings.filter((finding) => finding.session_key === "agent:main:main");
    expect(ordinary.filter(({ severity }) => atLeast(severity, "MEDIUM"))).toEqual([]);
    expect(await machine.scan(folder)).toMatchObject({ tool_calls: 0, new_events: 0, new_findings: 0 });
  });

  test.each(TRANSCRIPTS)("%s: %d calls", async (file, calls) => {
    expect(await newMachine().scan(join(DATA, "transcripts", file))).toMatchObject({ tool_calls: calls, errors: [] });
  });

  test("a folder of several runtimes' transcripts counts as their sum", async () => {
    const total = TRANSCRIPTS.reduce((sum, [, calls]) => sum + calls, 0);
    expect((await newMachine().live(join(DATA, "transcripts"))).tool_calls).toBe(total);
  });
});
