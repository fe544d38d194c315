/** Reports changes to the security settings, whoever made them, by comparing them with our last snapshot. */

import { join } from "node:path";
import type { RecordEvent } from "../../../contracts/mod.ts";
import type { RuntimeProfile } from "../../../detection/analyser/mod.ts";
import type { Batch, CursorLookup } from "../../source.ts";
import type { OpenClawConfig } from "./config.ts";
import { parseDocument, readDocument } from "./document.ts";
import { effectiveValue } from "./effective-value.ts";
import { APPROVALS_FILE, configIdentity, STATE_DATABASE, type StateFolder } from "./folder.ts";
import { type OpenConditions, postureEvents } from "./posture.ts";
import {
  extractApprovalSettings,
  extractConfigSettings,
  type SecuritySettings,
  withKnownVariables,
} from "./security-settings.ts";
import { openSnapshot, recordEvent, recordThread, SETTINGS_THREAD } from "./snapshot.ts";
import type { StateTables } from "./tables.ts";

/** Stored in a cursor, so its field names cannot change. `standing` holds the unsafe conditions that are still open. */
interface SettingsSnapshot {
  guards: SecuritySettings;
  /** Counts the snapshots, so that a value which flips back and forth is a new event each time. */
  revision: number;
  standing?: OpenConditions;
}

interface Comparison {
  /** They hold the last snapshot. */
  cursors: CursorLookup;
  /** They say which settings matter for security. */
  profiles: readonly RuntimeProfile[];
}

interface ChangeOrigin {
  folder: string;
  locator: string;
  time: number;
}

export function settingChanges(folder: StateFolder, config: OpenClawConfig, { cursors, profiles }: Comparison): Batch {
  const identity = configIdentity(folder);
  const snapshot = openSnapshot<SettingsSnapshot>(cursors, `${identity}#${SETTINGS_THREAD}`);
  const { before } = snapshot;
  const guards = withKnownVariables(extractConfigSettings(config, profiles), before?.guards);
  const changes = changeEvents(before, guards, {
    folder: folder.path,
    locator: config.path,
    time: snapshot.clampTime(config.changedAt),
  });
  const revision = nextRevision(before, guards);
  const occurrence = [revision, config.changedAt];
  const { open, events } = postureEvents(guards, before?.standing ?? {}, {
    identity,
    locator: config.path,
    occurrence,
  });
  return snapshot.replace({ guards, revision, standing: open }, [...changes, ...events]);
}

/**
 * The approval policy is a file in older releases and a row in newer ones. They share one snapshot, so that an upgrade
 * does not look like a change.
 */
export async function approvalChanges(
  folder: string,
  tables: StateTables,
  { cursors, profiles }: Comparison,
): Promise<Batch> {
  const snapshot = openSnapshot<SettingsSnapshot>(cursors, `${folder}#approvals`);
  const { before } = snapshot;
  const row = tables.approvals;
  const locator = row ? `${join(folder, STATE_DATABASE)}#exec_approvals_config` : join(folder, APPROVALS_FILE);
  const policy = row ? { ...row, fields: parseDocument(row.json, locator) } : await readDocument(locator);
  const guards = extractApprovalSettings(policy?.fields ?? {}, profiles);
  const events = changeEvents(before, guards, { folder, locator, time: snapshot.clampTime(policy?.changedAt) });
  return snapshot.replace({ guards, revision: nextRevision(before, guards) }, events);
}

function nextRevision(before: SettingsSnapshot | undefined, guards: SecuritySettings): number {
  if (before === undefined) return 0;
  return before.revision + (Bun.deepEquals(before.guards, guards) ? 0 : 1);
}

function changeEvents(
  before: SettingsSnapshot | undefined,
  now: SecuritySettings,
  { folder, locator, time }: ChangeOrigin,
): RecordEvent[] {
  if (before === undefined) return [];
  const gone = removedScopes(before.guards, now);
  const settings = new Set([...Object.keys(before.guards.values), ...Object.keys(now.values)]);
  return [...settings].sort().flatMap((setting) => {
    const previous = effectiveValue(before.guards.values, setting);
    const value = effectiveValue(now.values, setting);
    // If we can resolve a variable for the first time, it may have had this value all along.
    const isRevealed = previous === now.written[setting];
    if (value === previous || isRevealed || gone.some((scope) => setting.startsWith(`${scope}.`))) return [];
    return recordEvent(recordThread(SETTINGS_THREAD, folder), [locator, before.revision, time, setting], {
      time,
      locator,
      tool: SETTINGS_THREAD,
      text: `${setting} changed from ${previous} to ${value}${setting in now.values ? "" : ", since it was removed"}`,
      actions: [{ type: "configure", setting, value, previous }],
    });
  });
}

/**
 * The agents, channels and accounts that were removed, whose settings no longer matter. The main agent, or the last
 * one, does not count: it keeps running with the defaults.
 */
function removedScopes(before: SecuritySettings, now: SecuritySettings): string[] {
  const present = new Set(now.scopes);
  const isAgent = (scope: string): boolean => scope.startsWith("agents.");
  const livesOn = (scope: string): boolean => scope === "agents.entries.main" || !now.scopes.some(isAgent);
  return before.scopes.filter((scope) => !present.has(scope) && !(isAgent(scope) && livesOn(scope)));
}
