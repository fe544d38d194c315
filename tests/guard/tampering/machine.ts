import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { analyse, newMemory } from "../../../src/detection/analyser/mod.ts";
import { openSettingsFiles } from "../../../src/guard/hook/settings-files.ts";
import { hostModuleSource } from "../../../src/guard/host-modules/mod.ts";
import { createContext, hookFormatOf, RUNTIME_PROFILES, RUNTIMES } from "../../../src/runtimes/guard-exports.ts";

export type Call = [tool: string, input: object];

export const WITH_SETTINGS = ["claude-code", "codex", "gemini-cli", "qwen-code", "copilot-cli", "cursor"];
export const shell = (command: string): Call => ["Bash", { command }];
export const write = (file_path: string, content: unknown): Call => [
  "Write",
  { file_path, content: typeof content === "string" ? content : JSON.stringify(content) },
];
export const edit = (file_path: string, old_string: string, new_string: string): Call => [
  "Edit",
  { file_path, old_string, new_string },
];
export const patch = (file: string, ...lines: string[]): Call => [
  "apply_patch",
  { input: ["*** Begin Patch", `*** Update File: ${file}`, ...lines, "*** End Patch"].join("\n") },
];

export function commandFor(runtime: string): string {
  return `/opt/tools/secops guard --agent ${runtime} --mode block --fail-closed --data-dir /srv/watch`;
}

/** The settings that an installation leaves, with a timeout of a minute. */
export function guardedSettings(runtime: string) {
  const { events, entry } = hookFormatOf(runtime);
  const hook = () => ({
    type: "command",
    [entry.commandFields[0]]: commandFor(runtime),
    [entry.timeout.field]: runtime === "gemini-cli" ? 60_000 : 60,
    ...Object.fromEntries(entry.failClosed ? [entry.failClosed] : []),
  });
  const item = () => (entry.layout === "flat" ? hook() : { matcher: "*", hooks: [hook()] });
  const hooks = Object.fromEntries(events.map((event) => [event, [item()]]));
  return entry.layout === "flat" ? { version: 1, hooks } : { model: "small", hooks };
}

/** A home folder with the guard installed in some agents. */
export function machine(home: string, runtimes: readonly string[], env = {}) {
  const cwd = join(home, "project");
  const reads: string[] = [];
  const fileOf = (runtime: string) => hookFormatOf(runtime).locate({ env, home })[0].path;
  function put(name: string, content: unknown): void {
    const path = name.startsWith("/") ? name : join(home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
  for (const runtime of runtimes) {
    const isModule = !WITH_SETTINGS.includes(runtime);
    put(
      fileOf(runtime),
      isModule ? hostModuleSource(runtime, commandFor(runtime).split(" ")) : guardedSettings(runtime),
    );
  }

  function effectsOf([tool, input]: Call, settingsFiles = undefined) {
    const description = createContext("claude-code", RUNTIMES).describeCall(tool, input);
    const origin = { session: { runtime: "test", id: "s", thread: "" }, key: "k", time: 0, locator: "" };
    const event = { ...origin, ...description, kind: "call", tool, cwd, home, counted: true };
    return analyse(event, { id: "e1", memory: newMemory(), profiles: RUNTIME_PROFILES, settingsFiles }).effects;
  }
  const tampering = (effects) =>
    effects.find((effect) => effect.class?.includes("secops") && !/^(?:read|search|execute)$/.test(effect.kind))
      ?.target;

  return {
    home,
    cwd,
    put,
    fileOf,
    reads,
    effectsOf,
    /** What the guard finds tampered with, in a call that a given agent makes. */
    guard(call: Call, runtime = "openclaw") {
      const source = openSettingsFiles(runtime, cwd, { env, home, dataDir: join(home, "data") });
      const read = (path: string) => reads.push(path) && source.read(path);
      return tampering(effectsOf(call, { ...source, read }));
    },
    scan: (call: Call) => tampering(effectsOf(call)),
  };
}
