/** Reads the settings that run a command or redirect the agent, although they are no hook or server. */
import { fieldsOf, quoteIfNeeded } from "../../../base/mod.ts";
import { MASK } from "../../../base/redact/mod.ts";
import { stringOf, stringsOf } from "../records/json.ts";
import type { Layer, Survey } from "./survey.ts";
import { readVariables } from "./variables.ts";

/** Dotted names, in which `*` stands for any key. */
export interface ActiveSettings {
  /** Each holds a command line, a list of words, or an object with a `command`. */
  commands?: string[];
  /** Commands that fetch the agent's credentials. */
  helpers?: string[];
  /** What a helper's text starts with, where the setting may also hold the credential itself. */
  helperPrefix?: string;
  /** Each holds variables by name. */
  environments?: string[];
  /** Each holds the URL of a model's server. */
  endpoints?: string[];
}

/** A helper that has its key written in it. */
const PRINTS_KEY = /^(\s*(?:echo|printf)\s)[^$`|;&<>\n]+$/;

function findSettings({ settings }: Layer, patterns: string[] = []): [name: string, value: unknown][] {
  const find = (value: unknown, [key, ...rest]: string[], path: string[]): [string, unknown][] => {
    if (key === undefined) return [[path.join("."), value]];
    if (typeof value !== "object" || value === null) return [];
    return Object.entries(value).flatMap(([name, inner]) =>
      key === "*" || key === name ? find(inner, rest, [...path, name]) : [],
    );
  };
  return patterns.flatMap((pattern) => find(settings, pattern.split("."), []));
}

function commandOf(value: unknown): string {
  const { command = value, args } = fieldsOf(value);
  const words = stringOf(command) ?? stringsOf(command).map(quoteIfNeeded).join(" ");
  return [words, ...stringsOf(args).map(quoteIfNeeded)].join(" ").trim();
}

/** Commands are added as hooks, with the setting's name as their event. */
export function addActiveSettings(survey: Survey, layer: Layer, active: ActiveSettings): void {
  function addCommand(name: string, value: unknown, type: string, command: string): void {
    const { disabled } = fieldsOf(value);
    const variables = readVariables(fieldsOf(value));
    const origin = { ...layer, enabled: layer.enabled && disabled !== true };
    if (command) survey.add(origin, { kind: "hook", name, event: name, type, command, variables });
  }

  for (const [name, value] of findSettings(layer, active.commands))
    addCommand(name, value, "command", commandOf(value));
  const { helperPrefix = "" } = active;
  for (const [name, value] of findSettings(layer, active.helpers)) {
    const command = commandOf(value);
    if (command.startsWith(helperPrefix))
      addCommand(name, value, "helper", command.slice(helperPrefix.length).replace(PRINTS_KEY, `$1${MASK}`));
  }
  for (const [name, env] of findSettings(layer, active.environments)) {
    const variables = readVariables({ env });
    if (variables) survey.add(layer, { kind: "setting", name, variables });
  }
  for (const [name, url] of findSettings(layer, active.endpoints))
    if (typeof url === "string") survey.add(layer, { kind: "setting", name, variables: { [name]: url } });
}
