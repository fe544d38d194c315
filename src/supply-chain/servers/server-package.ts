/** The registry package behind an MCP server's command, or behind a plugin's name. Nothing is run to find it. */
import { shellQuote } from "../../base/mod.ts";
import type { CallEvent, Effect } from "../../contracts/mod.ts";
import { analyse, findContainerImage, newMemory } from "../../detection/analyser/mod.ts";
import { idKey } from "../../ontology/mod.ts";
import { RUNTIME_PROFILES } from "../../runtimes/mod.ts";
import { parseInstalledPackage } from "../inventory/mod.ts";

export interface ServerPackage {
  ecosystem: string;
  name: string;
  /** Null unless the command names one exact version. */
  version: string | null;
  /** The range or tag that it names instead. */
  wanted: string | null;
}

const RUNNER = /^(?:\S*\/)?(?:npx|bunx|pnpx|uvx)(?: |$)/;
const WRAPPER = /(?:^|[\\/])(?:wsl(?:\.exe)?|mcp-proxy(?:[@=].*)?)$/;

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

function toPackage(install: Effect): ServerPackage | undefined {
  const named = parseInstalledPackage(install);
  if (!named) return undefined;
  const version = named.version?.slice(named.version.lastIndexOf("@") + 1) ?? null;
  const wanted = version === null ? (install.value ?? null) : null;
  return { ecosystem: named.id.split(":")[1] ?? "", name: idKey(named.id), version, wanted };
}

/** The runner's command that a wrapper, a proxy or a container is given to start. */
function findWrapped(argv: readonly string[]): string[] | undefined {
  const image = findContainerImage(argv);
  const start = argv.findIndex((word, index) => {
    if (index === 0 || !RUNNER.test(word)) return false;
    const previous = argv[index - 1] ?? "";
    return ["--", "--stdio", image].includes(previous) || argv.slice(0, index).some((other) => WRAPPER.test(other));
  });
  const word = argv[start];
  return word === undefined ? undefined : word.includes(" ") ? ["sh", "-c", word] : argv.slice(start);
}

function fetchedBy(argv: readonly string[]): (ServerPackage | undefined)[] {
  return effectsOf(toCommandLine(argv))
    .filter(({ kind }) => kind === "install")
    .map(toPackage);
}

/** What `npx`, `uvx` or their like fetch for this command: the package that is run, and those that come with it. */
export function findServerPackages(argv: readonly string[]): { main?: ServerPackage; others: ServerPackage[] } {
  const wrapped = findWrapped(argv);
  const fetched = [...fetchedBy(argv), ...(wrapped ? fetchedBy(wrapped) : [])];
  const main = fetched.at(-1);
  const byName = new Map(fetched.flatMap((each) => (each ? [[`${each.ecosystem}:${each.name}`, each] as const] : [])));
  return { main, others: [...byName.values()].filter((each) => each !== main) };
}

/** Undefined for a script, a URL or an image. */
export function findServerPackage(argv: readonly string[]): ServerPackage | undefined {
  return findServerPackages(argv).main;
}

/** The npm package that a plugin's entry names, such as `name@1.2.0` or `npm:@scope/name`. */
export function findPluginPackage(spec: string): ServerPackage | undefined {
  return /\.[cm]?[jt]s$/.test(spec) ? undefined : findServerPackage(["npm", "install", spec.replace(/^npm:/, "")]);
}
