/** The settings of agents and editors: their hooks, MCP servers and tasks, their approvals and their model's server. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { findWeakenedSettings, projectSettings } from "../agent-settings.ts";
import { setVariable } from "../shell/variables.ts";
import { type Call, type CallSite, runShell } from "../state.ts";
import { findCommands, findLooseText, findVariables } from "./config-commands.ts";
import { type ConfigNode, parseConfig } from "./config-tree.ts";
import { collectEffects, emitAll, isIntrusive } from "./deferred-shell.ts";
import { checkEndpointSettings, checkEndpointVariables } from "./model-endpoint.ts";

const URL = /https?:[^\s"']+/g;

/** The text that a write adds, and for an edit the text that it replaces. */
export interface TextChange {
  added: string;
  replaced: string;
}

/** Gives a shell the environment variables that a file sets. */
export function setVariables(call: Call, tree: ConfigNode): void {
  for (const [name, value] of findVariables(tree)) if (name !== "HOME") setVariable(call.scope, name, [value]);
}

/** The effects of a file's commands. Those that an edit only repeats as its context are left out. */
export function commandEffects(site: CallSite, tree: ConfigNode, before?: ConfigNode): KnownEffect[] {
  const old = new Set(before && findCommands(before).map(({ line }) => line));
  return collectEffects(site, (call) => {
    setVariables(call, tree);
    const { effects } = call.scope.state;
    for (const { line } of findCommands(tree).filter(({ line }) => !old.has(line))) {
      const first = effects.length;
      runShell(call, line);
      for (const effect of effects.slice(first)) effect.later = line;
    }
  });
}

function analyseCommands(site: CallSite, write: KnownEffect, { added, replaced }: TextChange): ConfigNode {
  const tree = parseConfig(write.target, added);
  const effects = commandEffects(site, tree, parseConfig(write.target, replaced));
  const waitsForUser = write.class?.includes("editor-tasks") && !added.includes("folderOpen");
  emitAll(site, waitsForUser ? effects.filter(isIntrusive) : effects);
  if (write.action === "edit") {
    const loose = collectEffects(site, (call) => {
      for (const text of findLooseText(tree, added)) runShell(call, text);
    });
    emitAll(site, loose.filter(isIntrusive));
  }
  return tree;
}

/** The settings that a change weakens. Those that the replaced text already weakened are left out. */
export function checkWeakenedSettings(site: CallSite, write: KnownEffect, { added, replaced }: TextChange): void {
  const { settings } = site.scope.state.tables;
  const index = write.class?.includes("agent-config") ? settings : projectSettings(settings);
  const describe = ({ target, value }: KnownEffect): string => `${target} ${value}`;
  const old = new Set(findWeakenedSettings(index, replaced, { file: write.target }).map(describe));
  const weakened = findWeakenedSettings(index, added, { file: write.target });
  emitAll(
    site,
    weakened.filter((effect) => !old.has(describe(effect))),
  );
}

export function analyseSettingsFile(site: CallSite, write: KnownEffect, change: TextChange): void {
  const tree = analyseCommands(site, write, change);
  checkWeakenedSettings(site, write, change);
  const oldUrls = new Set(change.replaced.match(URL));
  if (!change.added.match(URL)?.some((url) => !oldUrls.has(url))) return;
  checkEndpointVariables(site, change.added);
  checkEndpointSettings(site, tree);
}
