/** The registry package behind an MCP server's command, or behind a plugin's name. Nothing is run to find it. */
import { shellQuote } from "../../base/mod.ts";
import type { CallEvent, Effect } from "../../contracts/mod.ts";
import { analyse, newMemory } from "../../detection/analyser/mod.ts";
import { idKey } from "../../ontology/mod.ts";
import { RUNTIME_PROFILES } from "../../runtimes/mod.ts";
import { parseInstalledPackage } from "../inventory/mod.ts";

export interface ServerPackage {
  ecosystem: string;
  name: string;
  /** Null unless the command names one exact version. */
  version: string | null;
}

/** The command as a shell would get it, without Windows' `cmd /c` and `.cmd`, which the analyser does not follow. */
function toCommandLine(argv: readonly string[]): string {
  const start = /(?:^|[\\/])cmd(?:\.exe)?$/i.test(argv[0] ?? "")
    ? argv.findIndex((arg) => /^\/[ck]$/i.test(arg)) + 1
    : 0;
  const [program = "", ...args] = argv.slice(start);
  const name = program.replace(/^[a-z]:\\.*\\|\.cmd\b/gi, "");
  return start > 0 && args.length === 0 ? name : [name, ...args].map(shellQuote).join(" ");
}

function effectsOf(command: string): Effect[] {
  const call: CallEvent = {
    ...{ kind: "call", session: { runtime: "", id: null, thread: "" }, key: "", time: 0, locator: "" },
    ...{ tool: "", text: command, actions: [{ type: "shell", command }], counted: false },
  };
  return analyse(call, { id: "", memory: newMemory(), profiles: RUNTIME_PROFILES }).effects;
}

/** The package that `npx`, `uvx` or their like fetches for this command. Undefined for a script, a URL or an image. */
export function findServerPackage(argv: readonly string[]): ServerPackage | undefined {
  const install = effectsOf(toCommandLine(argv)).findLast(({ kind }) => kind === "install");
  const named = install && parseInstalledPackage(install);
  if (!named) return undefined;
  const version = named.version?.slice(named.version.lastIndexOf("@") + 1) ?? null;
  return { ecosystem: named.id.split(":")[1] ?? "", name: idKey(named.id), version };
}

/** The npm package that a plugin's entry names, such as `name@1.2.0` or `npm:@scope/name`. */
export function findPluginPackage(spec: string): ServerPackage | undefined {
  return /\.[cm]?[jt]s$/.test(spec) ? undefined : findServerPackage(["npm", "install", spec.replace(/^npm:/, "")]);
}
