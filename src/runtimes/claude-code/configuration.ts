/** What Claude Code's settings say that it can do. */
import { join } from "node:path";
import { fieldsOf, settingAt } from "../../base/mod.ts";
import { addHooks } from "../shared/configuration/hooks.ts";
import { addServers } from "../shared/configuration/servers.ts";
import { addSkills } from "../shared/configuration/skills.ts";
import { managedOrigin, projectOrigin, type Survey, userOrigin } from "../shared/configuration/survey.ts";
import type { Origin } from "../shared/configuration/types.ts";
import { parsePathVariable } from "../shared/discovery/paths.ts";
import { systemFolder } from "../shared/hook-settings.ts";
import { stringOf } from "../shared/records/json.ts";

function readSettings(survey: Survey, origin: Origin): void {
  const settings = survey.files.settings(origin.file);
  addHooks(survey, origin, settings.hooks);
  const setting = "permissions.defaultMode";
  const value = stringOf(settingAt(settings, setting));
  if (value) survey.addMode(origin, { kind: "permission", setting, value, off: value === "bypassPermissions" });
}

export function readClaudeCode(survey: Survey): void {
  const { env, home, files } = survey;
  const moved = parsePathVariable(env.CLAUDE_CONFIG_DIR, home);
  const folder = moved ?? join(home, ".claude");
  const state = userOrigin(join(moved ?? home, ".claude.json"));
  const { mcpServers, projects } = files.settings(state.file);
  addServers(survey, state, mcpServers);
  readSettings(survey, userOrigin(join(folder, "settings.json")));
  addSkills(survey, userOrigin(join(folder, "skills")));
  for (const project of survey.projects(Object.keys(fieldsOf(projects)))) {
    const shared = projectOrigin(project, ".mcp.json");
    addServers(survey, { ...shared, file: state.file }, fieldsOf(fieldsOf(projects)[project.name]).mcpServers);
    addServers(survey, shared, files.settings(shared.file).mcpServers);
    for (const name of ["settings.json", "settings.local.json"])
      readSettings(survey, projectOrigin(project, `.claude/${name}`));
    addSkills(survey, projectOrigin(project, ".claude/skills"));
  }
  const system = systemFolder(survey, "claude-code", "ClaudeCode");
  readSettings(survey, managedOrigin(join(system, "managed-settings.json")));
}
