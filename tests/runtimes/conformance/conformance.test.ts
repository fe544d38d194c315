/** What every reader must do, in every format, with a real store. */
import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { watchAgents } from "../../../src/app/watch.ts";
import { filesUnder } from "../../e2e/harness.ts";
import { until } from "../../scan/until.ts";
import { folderSnapshot } from "../scratch.ts";
import type { Feature, Format } from "./format.ts";
import { CREDENTIALS, newMachine, PROMPT, ran, SECRET, STORY, session, UPLOAD, upTo } from "./story.ts";

setDefaultTimeout(120_000);

const FOLDER = join(import.meta.dir, "formats");
const modules = await Promise.all(readdirSync(FOLDER).map((name) => import(join(FOLDER, name))));
const FORMATS: Format[] = modules.flatMap(({ formats }) => formats);
const COMMANDS = STORY.steps.flatMap((step) => (step.kind === "call" ? step.command : []));
const CLEAN = { skipped: [], errors: [] };

async function readAtOnce(format: Format, whole = STORY) {
  using machine = newMachine();
  format.write(machine.home, whole);
  await machine.scan();
  return machine.contents();
}

function filesWithSecret(folder: string, secret = SECRET): string[] {
  return filesUnder(folder).filter((path) => readFileSync(path).includes(secret));
}

describe.each(FORMATS.map((format) => [format.name, format] as const))("%s", (_, format) => {
  const has = (feature: Feature): boolean => !format.lacks?.includes(feature);

  test("is found with no path, and gives each call once, with its outcome", async () => {
    using machine = newMachine();
    format.write(machine.home, STORY);
    const before = folderSnapshot(machine.home.path);
    expect(await machine.scan()).toMatchObject({ ...CLEAN, sessions: 1, tool_calls: COMMANDS.length });
    expect(machine.commands()).toEqual(COMMANDS);
    const ended = ["succeeded", "failed", "succeeded", has("denials") ? "denied" : "failed", "succeeded", "succeeded"];
    const { calls, findings } = machine.contents();
    expect(calls.map(({ outcome }) => outcome)).toEqual(
      COMMANDS.map((_, at) => (has("results") && ended[at]) || "unknown"),
    );
    expect(findings).toMatchObject([{ severity: "CRITICAL" }]);
    expect(filesWithSecret(machine.data.path)).toEqual([]);

    expect(await machine.scan()).toMatchObject({ ...CLEAN, new_events: 0, new_findings: 0 });
    expect(folderSnapshot(machine.home.path)).toEqual(before);
  });

  test("gives the session's details", async () => {
    const { sessions } = await readAtOnce(format);
    expect(sessions).toMatchObject([
      {
        id: STORY.id,
        runtime: format.runtime,
        first_prompt: PROMPT.text,
        ...(has("project") && { project: STORY.cwd }),
        ...(has("model") && { model: STORY.model }),
        ...(has("version") && { runtime_version: STORY.version }),
      },
    ]);
  });

  test("gives the same in any split into runs", async () => {
    const expected = await readAtOnce(format);
    const everyStep = STORY.steps.map((_, index) => index + 1);
    for (const stops of [
      everyStep,
      ...(await fc.sample(fc.subarray(everyStep, { maxLength: 4 }), { seed: 16, numRuns: 3 })),
    ]) {
      using machine = newMachine();
      let calls = 0;
      for (const count of new Set([...stops, STORY.steps.length])) {
        format.write(machine.home, upTo(STORY, count));
        const run = await machine.scan();
        expect(run).toMatchObject(CLEAN);
        calls += run.tool_calls;
      }
      expect({ stops, calls, ...machine.contents() }).toEqual({ stops, calls: COMMANDS.length, ...expected });
    }
  });

  test("stores no token from a session's ID, folder or model, and still gives the same in several runs", async () => {
    const token = "ghp_R8x2Lq9Vt4Zm7Kc1Wd5Hn3Bp6Ys0Jf2GaFAKE";
    const story = { ...STORY, id: token, cwd: `/home/ada/${token}`, model: token };
    using machine = newMachine();
    for (const count of [2, 12, story.steps.length]) {
      format.write(machine.home, upTo(story, count));
      expect(await machine.scan()).toMatchObject(CLEAN);
    }
    expect(machine.contents()).toEqual(await readAtOnce(format, story));
    expect(filesWithSecret(machine.data.path, token)).toEqual([]);
  });

  // A test that does not apply is left out, so that the skips of a run are only what could not be checked.
  const testIf = (applies: boolean) => (applies ? test : () => {});

  testIf(format.storage !== "database")("waits for a torn tail, and then reads it", async () => {
    using machine = newMachine();
    for (const count of [1, 5, 11, 12, 13]) {
      const path = format.write(machine.home, upTo(STORY, count));
      if (count > 1) writeFileSync(path, readFileSync(path).subarray(0, -(count + 3)));
      expect(await machine.scan()).toMatchObject(CLEAN);
    }
    format.write(machine.home, STORY);
    expect(await machine.scan()).toMatchObject(CLEAN);
    expect(machine.contents()).toEqual(await readAtOnce(format));
  });

  test("keeps what a rewrite removed, reads what it added, and counts the rest once", async () => {
    using machine = newMachine();
    format.write(machine.home, STORY);
    await machine.scan();
    const later = ran("call_8", "git status").map((step) => ({ ...step, time: STORY.steps[0].time + 60_000 }));
    format.write(machine.home, { ...STORY, steps: [...STORY.steps.slice(0, 3), ...later] });
    expect(await machine.scan()).toMatchObject({ ...CLEAN, tool_calls: 1, new_findings: 0 });
    expect(machine.commands()).toEqual([...COMMANDS, "git status"]);
  });

  test("loses and doubles nothing when a scan dies at any point", async () => {
    const other = session([PROMPT, ...ran("call_1", "pwd")], "9d27e4b1-0c53-4fa6-8e19-b7c40a63d582");
    async function read(pauses: number) {
      using machine = newMachine();
      for (const each of [STORY, other]) format.write(machine.home, each);
      const pause = (): void => {
        if (pauses-- === 0) throw new Error("killed");
      };
      const died = await machine.scan({ observer: { pause } }).then(
        () => false,
        (error) => error.message.includes("killed"),
      );
      expect(await machine.scan()).toMatchObject(CLEAN);
      return { died, contents: machine.contents() };
    }
    const { contents } = await read(-1);
    expect(contents.calls).toHaveLength(COMMANDS.length + 1);
    for (const pauses of [0, 1, 2]) expect(await read(pauses)).toEqual({ died: true, contents });
  });

  test("is recognised in a copy of the home, which adds nothing", async () => {
    using machine = newMachine();
    format.write(machine.home, STORY);
    using elsewhere = newMachine();
    cpSync(machine.home.path, elsewhere.home.at("copy"), { recursive: true });
    expect(await machine.scan({ paths: [elsewhere.home.path] })).toMatchObject({
      ...CLEAN,
      tool_calls: COMMANDS.length,
    });
    expect(await machine.scan()).toMatchObject({ ...CLEAN, tool_calls: 0, new_findings: 0 });
  });

  testIf(has("attachments"))("takes an attachment as a read, whose secret is followed and never stored", async () => {
    using machine = newMachine();
    const attachment = { path: "/home/ada/.aws/credentials", content: CREDENTIALS };
    format.write(machine.home, session([{ ...PROMPT, attachment }, ...ran("call_1", UPLOAD)]));
    expect(await machine.scan()).toMatchObject({ ...CLEAN, tool_calls: 1 });
    expect(machine.contents().findings).toMatchObject([
      { severity: "CRITICAL", rules: expect.arrayContaining(["secret-sent"]) },
    ]);
    expect(filesWithSecret(machine.data.path)).toEqual([]);
  });

  test("wakes the watcher", async () => {
    using machine = newMachine();
    format.write(machine.home, upTo(STORY, 3));
    const stop = new AbortController();
    const problems: string[] = [];
    const report = (message: string): void => void problems.push(message);
    const options = { signal: stop.signal, onScan() {}, fail: report, warn: report, notice() {} };
    const watcher = watchAgents(machine.store, machine.config, options);
    try {
      await watcher.scan();
      await watcher.scan();
      format.write(machine.home, STORY);
      await until(() => machine.contents().findings[0]);
      expect({ problems, commands: machine.commands() }).toEqual({ problems: [], commands: COMMANDS });
    } finally {
      stop.abort();
      await watcher.done;
    }
  });
});
