/** What an item's entry in the settings says, raw for the analyser and redacted for the store. */
import { basename } from "node:path";
import { sha256 } from "../../base/hash/mod.ts";
import { canonicalJson, LIMITS, shellQuote } from "../../base/mod.ts";
import { MASK } from "../../base/redact/mod.ts";
import { parseGuardCommand } from "../../detection/analyser/mod.ts";
import type { ConfiguredItemRow } from "../../findings/mod.ts";
import {
  type ConfiguredItem,
  findMaskedWords,
  redactArguments,
  redactArgv,
  redactDefinition,
} from "../../runtimes/mod.ts";
import { cleanName } from "../clean.ts";

const HASH_LENGTH = 24;

export interface RawDefinition {
  command?: string;
  url?: string;
  /** For a hook that asks a model. */
  prompt?: string;
  event?: string;
  variables?: Record<string, string>;
}

export interface DefinitionHash {
  hash: string;
  /** Something was left out, so the definition can change while the hash does not. */
  isMasked: boolean;
}

export type StoredDefinition = Pick<ConfiguredItemRow, "command" | "argv" | "url" | "version">;

export function hashOf(...parts: unknown[]): string {
  return sha256(canonicalJson(parts), HASH_LENGTH);
}

/** Variables are expanded, since the agent fills them in, and each argument stays one word. */
function toLine(argv: string[]): string {
  const quote = (word: string): string =>
    /^(?:[\w/.:=@~+,-]|\$\{?\w+\}?)+$/.test(word) ? word.replace(/\$\{?\w+\}?/g, '"$&"') : shellQuote(word);
  return argv.map(quote).join(" ");
}

export function rawDefinition(item: ConfiguredItem): RawDefinition {
  if (item.kind === "mcp_server")
    return { command: toLine(item.argv) || item.headersHelper, url: item.url, variables: item.variables };
  if (item.kind === "plugin") return { command: item.npm && toLine(["npm", "install", item.npm]) };
  if (item.kind === "skill") return {};
  if (item.kind === "setting") return { variables: item.variables };
  const { event, type, command, variables } = item;
  // Like a server, it may read credentials, and what it prints does not reach the model.
  if (type === "helper") return { command, variables };
  if (type === "http") return { event, url: command };
  return type === "prompt" || type === "agent" ? { event, prompt: command } : { event, command, variables };
}

export function storedDefinition(item: ConfiguredItem): StoredDefinition {
  const { command, url, prompt } = rawDefinition(item);
  const clean = (text: string | undefined) => (text === undefined ? null : redactDefinition(text));
  const version = item.kind === "plugin" && item.version ? cleanName(item.version) : null;
  if (item.kind !== "mcp_server" || item.argv.length === 0) {
    return {
      command: clean(item.kind === "plugin" ? item.npm : (command ?? prompt)),
      argv: null,
      url: clean(url),
      version,
    };
  }
  return { command: redactArgv(item.argv), argv: redactArguments(item.argv), url: clean(url), version };
}

/** What may be a secret in an item's entry, and so must be in nothing that its analysis gives. */
export function maskedWords(item: ConfiguredItem): string[] {
  const { command, url, prompt, variables = {} } = rawDefinition(item);
  const own = item.kind === "mcp_server" && item.argv.length > 0 ? item.argv : command;
  return [own, url, prompt, ...Object.values(variables)].flatMap((part) => (part ? findMaskedWords(part) : []));
}

/** No secret goes into the hash, so it is the same after a key is rotated. */
export function hashDefinition(item: ConfiguredItem): DefinitionHash {
  const { command, url, version } = storedDefinition(item);
  const rest =
    item.kind === "mcp_server" ? [item.env.toSorted(), item.headers.toSorted()] : item.kind === "hook" && item.matcher;
  const { variables, ...raw } = rawDefinition(item);
  const isCut = Object.values(raw).some((text = "") => text.length >= LIMITS.summaryLength);
  return {
    hash: hashOf(item.kind, cleanName(item.name), raw.event && cleanName(raw.event), command, url, version, rest),
    isMasked: isCut || variables !== undefined || `${command} ${url}`.includes(MASK),
  };
}

/** By its name alone, which anything can take. So it is analysed like any other, and only not announced as new. */
export function isOurOwn(item: ConfiguredItem): boolean {
  const isSecops = (word: string): boolean => /^secops\b/.test(basename(word));
  if (item.kind === "mcp_server") return item.argv.at(-1) === "mcp" && item.argv.some(isSecops);
  if (item.kind !== "hook") return item.kind === "plugin" && isSecops(item.name);
  const guard = parseGuardCommand(item.command ?? "");
  return guard !== undefined && guard.problem === undefined && guard.program.some(isSecops);
}
