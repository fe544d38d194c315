/** The registry package behind an MCP server's command, or behind a plugin's name. Nothing is run to find it. */
import { basename } from "node:path";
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

const RUNNER = /^(?:\S*\/)?(?:npx|bunx|pnpx|uvx?|deno)(?: |$)/;
/** What a command line may run beside its server. */
const PLUMBING = /^(?:tee|cat|e?grep|sed|awk|jq|logger|echo|printf|sleep|wait|kill|rm|true|false|exit|:)$/;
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

function isInstall({ kind }: Effect): boolean {
  return kind === "install";
}

/** Whether the program is the package's own: by its name, as a Python module, or from its folder. */
function isProgramOf({ target: name }: Effect, { target, value = "" }: Effect): boolean {
  const [first = "", second = ""] = value.split(" ");
  const module = (first === "-m" ? second : target).split(".")[0]?.replaceAll("_", "-");
  return basename(name) === basename(target) || name === module || `/${first}/`.includes(`/node_modules/${name}/`);
}

/** The install of the package that the last program comes from. The others only prepare for it. */
function findRun(effects: Effect[]): Effect | undefined {
  const steps = effects.filter((each) => isInstall(each) || (each.kind === "execute" && !PLUMBING.test(each.target)));
  const last = steps.at(-1);
  const launched = steps.slice(-2).findLast((each) => isInstall(each) && each.action === "run");
  if (launched || last?.kind !== "execute") return launched;
  return steps.findLast((each) => isInstall(each) && isProgramOf(each, last));
}

/** What `npx`, `uvx` or their like fetch for this command: the package that is run, and those that come with it. */
export function findServerPackages(argv: readonly string[]): { main?: ServerPackage; others: ServerPackage[] } {
  const wrapped = findWrapped(argv);
  const [outer, inner] = [effectsOf(toCommandLine(argv)), wrapped ? effectsOf(toCommandLine(wrapped)) : []];
  const run = findRun(inner.some(isInstall) ? inner : outer);
  const main = run && toPackage(run);
  const keyOf = ({ ecosystem, name }: ServerPackage): string => `${ecosystem}:${name}`;
  const fetched = [...outer, ...inner].flatMap((each) => toPackage(each) ?? []);
  const byName = new Map(fetched.map((each) => [keyOf(each), each]));
  if (main) byName.delete(keyOf(main));
  return { main, others: [...byName.values()] };
}

/** Undefined for a script, a URL or an image. */
export function findServerPackage(argv: readonly string[]): ServerPackage | undefined {
  return findServerPackages(argv).main;
}

/** The npm package that a plugin's entry names, such as `name@1.2.0` or `npm:@scope/name`. */
export function findPluginPackage(spec: string): ServerPackage | undefined {
  return /\.[cm]?[jt]s$/.test(spec)
    ? undefined
    : findServerPackages(["npm", "install", spec.replace(/^npm:/, "")]).others[0];
}
