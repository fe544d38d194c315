/** Where Claude Code's hooks are set, and what switches them off. */
import { type Fields, fieldsOf, isFields } from "../../base/mod.ts";
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { DISABLE_ALL_HOOKS, managedFile, projectFiles, systemFolder, userFile } from "../shared/hook-settings.ts";

/** Claude Code checks a whole file against its schema. These are the types of its commonest settings. */
function acceptsFile({ permissions = {}, env = {}, model = "", disableAllHooks = false }: Fields): boolean {
  const { allow = [], ask = [], deny = [] } = fieldsOf(permissions);
  return (
    [permissions, env].every(isFields) &&
    [allow, ask, deny].every(Array.isArray) &&
    typeof model === "string" &&
    typeof disableAllHooks === "boolean"
  );
}

export const CLAUDE_CODE_HOOKS: HookFormat = {
  runtime: "claude-code",
  events: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "PreSkillShellCommand"],
  callEvent: "PreToolUse",
  locate(environment) {
    const { env, home, cwd } = environment;
    const system = systemFolder(environment, "claude-code", "ClaudeCode");
    return [
      userFile(env.CLAUDE_CONFIG_DIR || `${home}/.claude`, "settings.json"),
      ...projectFiles(env.CLAUDE_PROJECT_DIR || cwd, ".claude/settings.json", ".claude/settings.local.json"),
      managedFile(`${system}/managed-settings.json`),
      managedFile(`${system}/managed-settings.d/*.json`),
    ];
  },
  files: /\/\.claude\/settings(?:\.local)?\.json$|\/claude-?code\/managed-settings(?:\.d\/[^/]+)?\.json$/i,
  entry: {
    layout: "grouped",
    commandFields: ["command"],
    harmlessFields: ["statusMessage"],
    timeout: { field: "timeout", defaultSeconds: 600 },
    failClosed: ["onFailure", "block"],
    acceptsFile,
  },
  switches: [DISABLE_ALL_HOOKS, { name: "allowManagedHooksOnly", isOff: Boolean, managedOnly: true }],
  launch: {
    programs: "claude claude-code",
    skipFlags: "--bare --safe-mode --restricted",
    skipVariables: "CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE CLAUDE_CODE_RESTRICTED",
    folderVariables: "CLAUDE_CONFIG_DIR",
    settingsFlags: "--settings",
    skipValues: { "--setting-sources": /^(?!.*\buser\b)/ },
  },
};
