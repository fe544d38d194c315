/** What a configured server is, whatever it is called: a package, or a service with the same ID on every machine. */
import { isIP } from "node:net";
import { basename, isAbsolute, join, normalize } from "node:path";
import type { tables } from "../../../db/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import { SERVER_ID_PREFIX, type ServerKind } from "../../contracts/mod.ts";
import { findContainerImage } from "../../detection/analyser/mod.ts";
import type { ConfiguredItemRow } from "../../findings/mod.ts";
import { findPluginPackage, findServerPackages, type ServerPackage } from "./server-package.ts";

export type Identity = Pick<
  typeof tables.agentServers.$inferSelect,
  "entity" | "kind" | "target" | "version" | "wanted"
>;
type Item = Pick<ConfiguredItemRow, "kind" | "home" | "project" | "command" | "argv" | "url" | "version">;

interface Service {
  kind: ServerKind;
  target: string;
  /** The same target is something else on another machine. */
  isLocal?: boolean;
}

/** These packages connect to the server, or start it, that their arguments name. */
const BRIDGES = ["mcp-remote", "mcp-proxy", "supergateway"];
const LAUNCHERS = [...BRIDGES, "tsx", "ts-node", "vite-node", "fastmcp", "mcp", "@smithery/cli"];
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|php|sh|ps1|jar|dll)$/;
const INTERPRETER = /^(?:node|bun|deno|python[\d.]*|uv|ruby|php|java|dotnet|(?:ba|z)?sh|pwsh|tsx|ts-node|fastmcp|mcp)$/;
const HOME = /^(?:~|\$HOME|\$\{(?:HOME|userHome|env:HOME)\})(?=\/)/;
/** One server often answers at both, and at neither. */
const TRANSPORT_PATH = /(?:\/(?:mcp|sse))?\/*$/;

export function serviceId(...parts: string[]): string {
  return SERVER_ID_PREFIX + sha256(parts.join("\n"), 16);
}

/** Without its credentials and query, which differ between users of one server. */
function atUrl(text: string): Service {
  const url = URL.parse(text);
  if (!url?.hostname) return { kind: "url", target: text.replace(/[?#].*/s, ""), isLocal: true };
  const isLoopback = /^(?:127\.|0\.0\.0\.0$|\[::1?\]$)/.test(url.hostname) && isIP(url.hostname.replace(/[[\]]/g, ""));
  return {
    kind: "url",
    target: `${url.protocol}//${url.host}${url.pathname.replace(TRANSPORT_PATH, "")}`,
    isLocal: Boolean(isLoopback) || /(?:^|\.)localhost$/.test(url.hostname),
  };
}

/** A path under the home starts with `~`, so that it is the same for every user. */
function toPortablePath(path: string, { home, project }: Item, folder = ""): string {
  const [file = "", base = ""] = [path, folder].map((part) => part.replace(HOME, () => home));
  const from = isAbsolute(base) ? base : join(project ?? "", base);
  const whole = normalize(isAbsolute(file) ? file : join(from, file));
  return whole.startsWith(join(home, "/")) ? `~/${whole.slice(join(home, "/").length)}` : whole;
}

function runBy(item: Item, argv: string[], launcher?: string): Service {
  const url = BRIDGES.includes(launcher ?? basename(argv[0] ?? "")) && argv.find((word) => /^https?:\/\//.test(word));
  if (url) return atUrl(url);
  const image = findContainerImage(argv);
  if (image) return { kind: "image", target: image.replace(/@.*|:[^/]*$/, "") };
  const [program = "", ...args] = argv;
  const isInterpreted = launcher !== undefined || INTERPRETER.test(basename(program));
  const script = (isInterpreted && !args.includes("-c") ? argv : [program]).find((word) => SCRIPT.test(word));
  const folder = args.includes("--directory") ? args[args.indexOf("--directory") + 1] : undefined;
  if (script) {
    const target = toPortablePath(script, item, folder);
    return { kind: "script", target, isLocal: !/^[~/]/.test(target) };
  }
  // Nothing says which arguments choose the server and which configure it, so they all count.
  const words = args.map((word) => (/^(?:[~/]|\.\.?\/)/.test(word) ? toPortablePath(word, item) : word));
  return { kind: "program", target: [basename(program), ...words].join(" ") };
}

function ofPackage({ ecosystem, name, version, wanted }: ServerPackage, kind: Identity["kind"] = "package"): Identity {
  return { entity: `pkg:${ecosystem}:${name}`, kind, target: null, version, wanted };
}

/** The version that is installed stands in for a pin. */
function identifyPlugin({ command, version }: Item): Identity[] {
  const named = command === null ? undefined : findPluginPackage(command);
  if (!named) return [];
  const installed = named.version === null && version ? findPluginPackage(`${named.name}@${version}`) : undefined;
  return [ofPackage(installed ?? named)];
}

/** The server, then the packages that come with it. None for a skill, a hook or a plugin that is no package. */
export function identify(item: Item, assetKey: string): Identity[] {
  if (item.kind === "plugin") return identifyPlugin(item);
  const argv = item.argv ?? [];
  if (item.kind !== "mcp_server" || (argv.length === 0 && !item.url)) return [];
  const { main, others } = argv.length > 0 ? findServerPackages(argv) : { main: undefined, others: [] };
  const launchers = others.map((other) => ofPackage(other, "launcher"));
  if (main && !LAUNCHERS.includes(main.name)) return [ofPackage(main), ...launchers];
  const { kind, target, isLocal } = argv.length > 0 ? runBy(item, argv, main?.name) : atUrl(item.url ?? "");
  const entity = serviceId(kind, target, isLocal ? assetKey : "");
  return [
    { entity, kind, target, version: null, wanted: null },
    ...(main ? [ofPackage(main, "launcher")] : []),
    ...launchers,
  ];
}
