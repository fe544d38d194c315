/** What a runtime's settings say that it can do. Nothing here is redacted, so it must not be stored or shown as it is. */
import type { ConfigurationScope, UnreadSettings } from "../../../contracts/mod.ts";

/** Where something is set. */
export interface Origin {
  scope: ConfigurationScope;
  /** As the runtime records it. In a copied home, `file` is not under it. */
  project?: string;
  file: string;
  /** The plugin that brings it. */
  plugin?: string;
  enabled: boolean;
}

export interface ServerDefinition {
  kind: "mcp_server";
  name: string;
  transport: string;
  /** Empty for a remote server. */
  argv: string[];
  url?: string;
  /** Only the names. */
  env: string[];
  headers: string[];
  /** The values of its environment, for the analyser alone. */
  variables?: Record<string, string>;
  /** A shell command that prints its headers. */
  headersHelper?: string;
}

export interface SkillDefinition {
  kind: "skill";
  name: string;
  /** Its origin's `file` has its instructions. For a skill that is one Markdown file, this is that file too. */
  folder: string;
}

export interface PluginDefinition {
  kind: "plugin";
  name: string;
  version?: string;
  /** Its folder or module, if it is on this machine. */
  path?: string;
  /** What the runtime fetches for it from npm, as `name` or `name@version`. */
  npm?: string;
}

export interface HookDefinition {
  kind: "hook";
  /** Several may have the same. */
  name: string;
  event: string;
  matcher?: string;
  /** Such as `command`, `http` or `prompt`. A `helper` is a command that fetches the agent's credentials. */
  type: string;
  /** A shell command if `type` is `command` or `helper`, and otherwise its URL, prompt or module. */
  command?: string;
  /** The values of its environment, for the analyser alone. */
  variables?: Record<string, string>;
}

/** The agent's own environment, or its model's server. It is analysed, and not listed. */
export interface SettingDefinition {
  kind: "setting";
  name: string;
  /** For the analyser alone. */
  variables: Record<string, string>;
}

export type Definition = ServerDefinition | SkillDefinition | PluginDefinition | HookDefinition | SettingDefinition;

interface Owner {
  runtime: string;
  /** The home whose settings it was found through. */
  home: string;
}

export type ConfiguredItem = Definition & Origin & Owner;

export interface Mode {
  /** An `exception` lets every command run whatever the mode: a rule that allows the shell, or one agent's setting. */
  kind: "permission" | "sandbox" | "exception";
  setting: string;
  value: string;
  /** Whether this value switches the permissions or the sandbox off. */
  off: boolean;
}

export type ConfiguredMode = Mode & Omit<Origin, "plugin" | "enabled"> & Owner;

export interface AgentConfiguration {
  items: ConfiguredItem[];
  /** Only those that a file sets. Of a runtime's modes of one kind and project, the last one counts. */
  modes: ConfiguredMode[];
  /** What these files set is missing from `items`, which does not mean that it was removed. */
  unread: (UnreadSettings & { runtime: string })[];
  homes: string[];
  /** The runtimes that have a folder in one of the places, each with its version if its settings say. */
  installed: Map<string, string | undefined>;
  /** The runtimes with a folder that has sessions and sets no permission mode, so that the built-in default applies. */
  withoutMode: Set<string>;
  /** Every path that was looked at, present or not, with its `stampOf` from before it was read. */
  stamps: Map<string, string>;
}
