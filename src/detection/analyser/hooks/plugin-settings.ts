/** Detects a change to an agent's configuration after which it would not load the guard's plugin. */
import { findWeakenedSettings } from "../agent-settings.ts";
import { classifyPath } from "../paths/classify.ts";
import { displayPath } from "../paths/resolve.ts";
import type { CallSite, Draft } from "../state.ts";
import { spend } from "../work-budget.ts";
import { draftOfFile } from "./drafts.ts";
import { emitTampering } from "./installed.ts";

/** An edit may only take a name out of a list, so the whole file is compared. Only the guard can do that. */
export function checkPluginSettings(site: CallSite, path: string, draft: Draft): void {
  const { state } = site.scope;
  if (!state.settingsFiles?.plugin || !classifyPath(state, path).class.includes("agent-config")) return;
  function findSwitches(text = ""): string[] {
    spend(state, text.length / 2048);
    return findWeakenedSettings(state.tables.settings, text, { file: path })
      .filter((effect) => effect.class?.includes("secops"))
      .map(({ target }) => target);
  }
  const before = findSwitches(draftOfFile(state, path)());
  const added = findSwitches(draft()).find((name) => !before.includes(name));
  if (added) emitTampering(site, `${added} in ${displayPath(state, path)}`);
}
