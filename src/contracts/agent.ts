/** The agents on a machine and what they can do: what is configured, and what their sessions used. */
import { type Static, Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../base/schema/mod.ts";

export const CAPABILITY_KINDS = ["mcp_server", "skill", "plugin", "hook", "setting"] as const;
export type CapabilityKind = (typeof CAPABILITY_KINDS)[number];

export const CONFIGURATION_SCOPES = ["user", "project", "managed"] as const;
export type ConfigurationScope = (typeof CONFIGURATION_SCOPES)[number];

const text = (description: string) => orNull(Type.String(), description);

const CAPABILITY = {
  name: Type.String(),
  scope: oneOf([...CONFIGURATION_SCOPES, "unknown"]),
  configured: Type.Boolean({ description: "False, with the scope `unknown`, if it was used and no file sets it" }),
  enabled: Type.Boolean(),
  project: text("The project that it is limited to"),
  file: text("The file that sets it"),
  plugin: text("The plugin that brings it"),
};

const USAGE = {
  calls: Type.Integer(),
  sessions: Type.Integer(),
  last_used: text("In RFC 3339"),
};

export const McpServerSchema = Type.Object({
  ...CAPABILITY,
  ...USAGE,
  transport: text("Such as stdio, http or sse"),
  command: text("Redacted"),
  url: text("Redacted"),
  package: text("The package that the command runs, such as npm:name@1.2.0"),
  env: Type.Array(Type.String(), { description: "The names of its environment variables" }),
  headers: Type.Array(Type.String(), { description: "The names of its HTTP headers" }),
  tools: Type.Array(Type.String(), { description: "The tools that were called" }),
});
export type McpServer = Static<typeof McpServerSchema>;

export const AgentSkillSchema = Type.Object({ ...CAPABILITY, ...USAGE });
export type AgentSkill = Static<typeof AgentSkillSchema>;

export const AgentPluginSchema = Type.Object({
  ...CAPABILITY,
  ...USAGE,
  version: text("As its manifest gives it"),
});
export type AgentPlugin = Static<typeof AgentPluginSchema>;

export const AgentHookSchema = Type.Object({
  ...CAPABILITY,
  event: Type.String(),
  matcher: text("The tools that it is limited to"),
  type: Type.String({ description: "Such as command, http or prompt" }),
  command: text("Its command, URL or prompt, redacted"),
});
export type AgentHook = Static<typeof AgentHookSchema>;

export const ModeSettingSchema = Type.Object({
  kind: oneOf(["permission", "sandbox", "exception"]),
  setting: Type.String(),
  value: Type.String(),
  off: Type.Boolean({ description: "Whether this value switches the permissions or the sandbox off" }),
  scope: oneOf(CONFIGURATION_SCOPES),
  project: text("The project that it is limited to"),
  file: Type.String(),
});
export type ModeSetting = Static<typeof ModeSettingSchema>;

export const SessionModeSchema = Type.Object({
  mode: Type.String(),
  off: Type.Boolean(),
  sessions: Type.Integer(),
  last_seen: Type.String(),
});
export type SessionMode = Static<typeof SessionModeSchema>;

export const UnreadSettingsSchema = Type.Object({ file: Type.String(), reason: Type.String() });
export type UnreadSettings = Static<typeof UnreadSettingsSchema>;

export const AgentSchema = Type.Object({
  runtime: Type.String(),
  name: Type.String({ description: "As its makers spell it" }),
  version: text("Null if its files do not say"),
  watched: Type.Boolean({ description: "Whether a scan reads its sessions" }),
  problem: text("Why it is not watched"),
  sessions: Type.Integer(),
  last_seen: text("In RFC 3339"),
  permission_mode: text(
    "The configured default or, without one, the latest session's mode, or else the built-in default",
  ),
  default_permission_mode: text("What a new session starts with, outside any project and without flags"),
  sandbox_mode: text("Chosen in the same way"),
  permissions_off: Type.Boolean({ description: "By a setting, or in a session within 30 days of the latest" }),
  modes: Type.Array(ModeSettingSchema, { description: "The settings that choose a mode" }),
  session_modes: Type.Array(SessionModeSchema, { description: "What sessions ran with, the latest first" }),
  mcp_servers: Type.Array(McpServerSchema),
  skills: Type.Array(AgentSkillSchema),
  plugins: Type.Array(AgentPluginSchema),
  hooks: Type.Array(AgentHookSchema),
  unread: Type.Array(UnreadSettingsSchema, { description: "The settings that could not be read" }),
});
export type Agent = Static<typeof AgentSchema>;

export const AgentListSchema = Type.Object({
  agents: Type.Array(AgentSchema),
  homes: Type.Array(Type.String(), { description: "The homes whose settings were read" }),
  scanned: Type.Boolean({ description: "False until a scan has found something, so that nothing is known of use" }),
});
export type AgentList = Static<typeof AgentListSchema>;

export const AgentsQuerySchema = Type.Object({
  runtime: Type.Optional(Type.String({ description: "Only this runtime" })),
  permissions_off: Type.Optional(Type.Boolean({ description: "Only agents whose permissions are off, or are not" })),
});
export type AgentsQuery = Static<typeof AgentsQuerySchema>;
