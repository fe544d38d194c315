import { isTextList, parseJson } from "../../base/mod.ts";
import { ASK_SECOPS } from "./ask-secops.ts";
import { OPENCODE_PLUGIN } from "./opencode.ts";
import { PI_EXTENSION } from "./pi.ts";

const BODIES = { opencode: OPENCODE_PLUGIN, pi: PI_EXTENSION };
const COMMAND_LINE = /^const COMMAND = (.*);$/m;

export type ModuleRuntime = keyof typeof BODIES;

/** The module that starts `argv` for each event. It is plain JavaScript, for Node and for Bun. */
export function hostModuleSource(runtime: ModuleRuntime, argv: readonly string[]): string {
  // These two end a line for a regular expression, and JSON leaves them as they are.
  const command = JSON.stringify(argv).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
  return `// Written by "secops guard install". Run that again to change it: an edit is reported as tampering.
import { execFile } from "node:child_process";

const COMMAND = ${command};
${ASK_SECOPS}${BODIES[runtime]}`;
}

/** The command that a module starts. Undefined unless the text is, whole, one that `hostModuleSource` gives. */
export function argvOfHostModule(saved: string): string[] | undefined {
  const text = saved.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const argv = parseJson(COMMAND_LINE.exec(text)?.[1] ?? "");
  if (!isTextList(argv) || argv.length === 0) return undefined;
  const runtimes = Object.keys(BODIES) as ModuleRuntime[];
  return runtimes.some((runtime) => hostModuleSource(runtime, argv) === text) ? argv : undefined;
}
