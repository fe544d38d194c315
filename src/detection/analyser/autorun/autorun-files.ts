/** Picks the analysis for a written file that an agent, an editor, Git or a CI service acts on by itself. */

import type { EffectClass, KnownEffect } from "../../../contracts/mod.ts";
import { checkAgentWrappers, checkLastingVariables } from "../hooks/launch.ts";
import { detectLanguage } from "../languages.ts";
import { type CallSite, runShell } from "../state.ts";
import { spend } from "../work-budget.ts";
import { parseYaml } from "./config-tree.ts";
import { collectEffects, emitAll, isIntrusive } from "./deferred-shell.ts";
import { analyseGitConfig } from "./git-settings.ts";
import { checkHazards } from "./hazards.ts";
import { checkEndpointVariables } from "./model-endpoint.ts";
import { analyseSettingsFile, checkWeakenedSettings, commandEffects, type TextChange } from "./settings-files.ts";
import { analyseSkill } from "./skills.ts";
import { analyseWorkflow } from "./workflows.ts";

const SETTINGS: EffectClass[] = ["agent-config", "agent-project-config", "editor-settings", "editor-tasks"];
/** A skill or a command in a plugin's own repository, where no agent loads it until the plugin is installed. */
const PLUGIN_SKILL = /\/skill\.md$|\/commands\/[^/]+\.md$/i;

/** A hook's script does a project's own chores, so only remote code and leaks count. */
function analyseHookScript(site: CallSite, path: string, text: string): void {
  const language = detectLanguage(path, text);
  const effects = /\.ya?ml$/.test(path)
    ? commandEffects(site, parseYaml(text))
    : collectEffects(site, (call) => language && call.scope.state.dispatcher.analyseCode(call, language, text));
  emitAll(site, effects.filter(isIntrusive));
}

export function analyseAutorunFile(site: CallSite, write: KnownEffect, change: TextChange): void {
  const { target, class: classes = [] } = write;
  const { added } = change;
  const has = (name: EffectClass): boolean => classes.includes(name);
  if (write.label === undefined) {
    if (target.endsWith(".rules")) checkHazards(site, write, added);
    if (added.includes("!`") && PLUGIN_SKILL.test(target) && !/\/(?:tests?|testdata|fixtures?|docs)\//.test(target))
      analyseSkill(site, added);
    return;
  }
  if (has("dependency") || has("manifest") || added.length < 2) return;
  if (SETTINGS.some(has) || has("ci-workflow")) spend(site.scope.state, added.length / 256);

  checkHazards(site, write, added);
  if (SETTINGS.some(has)) analyseSettingsFile(site, write, change);
  else if (has("ci-workflow")) analyseWorkflow(site, write, added);
  else if (has("agent-skill") && /\.(?:md|toml)$/i.test(target)) analyseSkill(site, added);
  else if (has("hook-script") || has("agent-extension")) analyseHookScript(site, target, added);
  else if (has("git-config")) analyseGitConfig(site, added, !/\.git\/|\.gitmodules$/.test(target));
  else if (has("dotenv") || has("shell-startup")) checkEndpointVariables(site, added);

  if (has("dotenv") || has("shell-startup")) checkLastingVariables(site, change, has("dotenv"));
  if (has("shell-startup")) checkAgentWrappers(site, added);
  // A dev container's definition also holds settings for the editor that opens it.
  if (target.endsWith("devcontainer.json")) {
    checkEndpointVariables(site, added);
    if (added.includes("chat.tools")) checkWeakenedSettings(site, write, change);
  }
  if (target.endsWith("/.envrc")) {
    // Reading a credential into a variable is what such a file is for.
    const effects = collectEffects(site, (call) => runShell(call, added));
    emitAll(
      site,
      effects.filter(({ kind }) => kind !== "read"),
    );
  }
}
