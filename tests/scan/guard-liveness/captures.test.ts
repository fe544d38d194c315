/** Real agents' transcripts, and the events that they gave their hooks. */
import { afterEach, describe, expect, setSystemTime, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { handleHookEvent } from "../../../src/guard/hook/mod.ts";
import { exportGuardPolicy } from "../../../src/guard/policy-export/mod.ts";
import { guardedMachine } from "./machine.ts";

const CAPTURES = join(import.meta.dir, "../../../../shared/data/agents");
if (!existsSync(CAPTURES)) console.warn(`Skipping the agents' captures: ${CAPTURES} is absent`);
const names = existsSync(CAPTURES) ? readdirSync(CAPTURES) : [];
const BEFORE_CALL = /^(?:PreToolUse|BeforeTool|tool\.execute\.before|tool_call)$/;

afterEach(() => setSystemTime());

function machineWith(name: string, since: number | undefined) {
  const machine = guardedMachine(name.replace(/-[\d.]+$/, ""), since);
  cpSync(join(CAPTURES, name, "home"), machine.home.path, { recursive: true });
  return machine;
}

describe.skipIf(names.length === 0)("real captures", () => {
  test.each(names)("%s: with no judged call there is one outage", async (name) => {
    using machine = machineWith(name, 0);
    await machine.scan();
    expect(machine.outages()).toHaveLength(1);
  });

  test.each(names)("%s: the events that its hooks got account for every call", async (name) => {
    using machine = machineWith(name, 0);
    const { config } = machine;
    const agent = name.replace(/-[\d.]+$/, "");
    await exportGuardPolicy(config);
    setSystemTime(Date.UTC(2027, 0, 1));
    for (const line of Bun.JSONL.parse(readFileSync(join(CAPTURES, name, "hooks.jsonl"), "utf8"))) {
      const [payload, event] = agent === "copilot-cli" ? [line.input, line.hook] : [line, undefined];
      if (event ? event !== "preToolUse" : !BEFORE_CALL.test(line.hook_event_name ?? line.hook ?? line.event.type))
        continue;
      const options = { dataDir: config.dataDir, agent, event, config: () => config, overrides: {}, warn() {} };
      await handleHookEvent(new Response(JSON.stringify(payload)).body, options);
    }
    await machine.scan();
    // Two of Claude Code's sessions had a second hook, ours, that could not start.
    const errors = agent === "claude-code" ? [expect.stringMatching(/its hook failed \(.*not found\)$/)] : [];
    expect(machine.outages().map(({ evidence }) => evidence[0].summary)).toEqual(errors);
  });

  test.each(
    names
      .filter((name) => /^(?:claude|codex)/.test(name))
      .flatMap((name) => [
        [name, "log"],
        [name, "transcripts"],
      ]),
  )("%s: the decisions that 1.0.0 logged join their sessions (%s first)", async (name, first) => {
    using machine = machineWith(name, undefined);
    using empty = guardedMachine("codex", undefined);
    if (first === "transcripts") await machine.scan();
    cpSync(machine.home.at(".local/share/secops/guard/log"), machine.data.at("guard/log"), { recursive: true });
    if (first === "log") await machine.scan({ paths: [empty.home.path] });
    await machine.scan();
    expect([...new Set(machine.sessions().map(({ runtime }) => runtime))]).toEqual([name.replace(/-[\d.]+$/, "")]);
    const decided = machine.findings().filter(({ evidence }) => evidence.some(({ tool }) => tool === "guard"));
    for (const { session } of decided)
      expect(machine.findings().filter((it) => it.session === session)).toHaveLength(1);
    const title = "Blocked: AWS credentials would have been sent to 127.0.0.1";
    // Of the call that the guard asked about, headless Claude Code records a denial. The others do not.
    const asked = name.startsWith("claude-code") ? title : undefined;
    expect(decided.map(({ blocked, title }) => blocked && title).sort()).toEqual([title, title, asked]);
  });
});
