/** Moves a skill or a plugin out of the runtime's reach, and back. */
import { accessSync, closeSync, constants, existsSync, openSync, readdirSync, rmdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readCursor, writeCursors } from "../../../../../db/mod.ts";
import { describeFileError, makePrivateFolder } from "../../../../base/files/mod.ts";
import { ProblemError } from "../../../../base/mod.ts";
import { entityId } from "../../../../ontology/mod.ts";
import { type ExtensionKey, markAsKnown } from "../../../../runtimes/mod.ts";
import { quarantineFolder, refreshExtensions } from "../../../../supply-chain/mod.ts";
import { invalidRequest } from "../../errors.ts";
import type { Executor, Job } from "../../executor.ts";
import { requireUnchanged, type TargetStatus, targetChanged } from "../../target-status.ts";
import { pathExists, tryRealPath } from "../files.ts";
import { findTarget, type Target } from "./target.ts";
import { matchesFingerprint, moveTree, readTree, type Tree, type TreeLocation } from "./tree.ts";

interface Detail extends Tree {
  path: string;
  sightings: ExtensionKey[];
}

export const quarantine: Executor<Detail> = {
  kind: "quarantine",
  class: "customer_control_change",
  summary:
    "Move a skill or plugin to quarantine, where the agent cannot load it. The target is its folder, its name or its ID (pkg:…)",
  parameters: {},

  async plan({ target: typed }, context) {
    const target = await findTarget(typed.trim(), context);
    const { ecosystem, name, path, configured, sightings } = target;
    const tree = readMovableTree(path);
    return {
      target: path,
      summary: `Quarantine the ${ecosystem} ${name}`,
      steps: [
        `Check that ${path} is unchanged: ${tree.entries} entries, ${tree.bytes} bytes, fingerprint ${tree.fingerprint}`,
        `Move it into ${quarantineFolder(context.config)}`,
      ],
      rollback: [`Move it back to ${path}, unless something else is there or the quarantined copy has changed`],
      warnings: [
        "A runtime that has already loaded it keeps it until it is restarted.",
        ...(configured ? ["Only the runtime's configuration, which an agent can write, points to this folder."] : []),
      ],
      entities: packageEntityIds(target),
      detail: { path, ...tree, sightings },
    };
  },

  inspect: async (job) => inspectQuarantine(job),

  async execute(job) {
    requireUnchanged(inspectQuarantine(job));
    const quarantined = quarantineLocation(job);
    makePrivateFolder(dirname(quarantined.path));
    withOriginalLocation(job, (original) => moveTree(original, quarantined, job.detail.fingerprint));
    await refreshExtensions(job.store, job.config);
    return `Moved ${job.detail.path} to ${quarantined.path}`;
  },

  async rollback(job) {
    requireUnchanged(inspectQuarantine(job));
    const quarantined = quarantineLocation(job);
    // Recorded before the move in case this process is killed, and again after it in case a scan ran in between.
    expectRestore(job);
    withOriginalLocation(job, (original) => moveTree(quarantined, original, job.detail.fingerprint));
    expectRestore(job);
    const folder = dirname(quarantined.path);
    if (pathExists(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    await refreshExtensions(job.store, job.config);
    return `Restored ${job.detail.path}`;
  },
};

function readMovableTree(path: string): Tree {
  try {
    accessSync(dirname(path), constants.W_OK);
    return readTree(path);
  } catch (error) {
    throw invalidRequest(`Cannot quarantine ${path}: ${describeFileError(error)}`);
  }
}

/** Empty if the name cannot be part of an entity ID, since an odd name must not prevent the quarantine. */
function packageEntityIds({ ecosystem, name }: Target): string[] {
  try {
    return [entityId("package", ecosystem, name)];
  } catch (error) {
    if (error instanceof ProblemError) return [];
    throw error;
  }
}

function locationIn(folder: string, { id, detail }: Job<Detail>): TreeLocation {
  return { path: join(folder, basename(detail.path)), temporary: join(folder, `.${id}.secops-moving`) };
}

function quarantineLocation(job: Job<Detail>): TreeLocation {
  return locationIn(join(quarantineFolder(job.config), job.id), job);
}

function inspectQuarantine(job: Job<Detail>): TargetStatus {
  const { path, fingerprint } = job.detail;
  const folder = dirname(path);
  if (tryRealPath(folder) !== folder) return targetChanged(`${folder} is gone, or is now reached through a link`);
  const [original, quarantined] = [locationIn(folder, job), quarantineLocation(job)];
  const [isInPlace, isQuarantined] = [pathExists(path), pathExists(quarantined.path)];
  if (!isInPlace && !isQuarantined) return targetChanged(`${path} is gone, and is not in quarantine`);
  if (isQuarantined && !matchesFingerprint(quarantined.path, fingerprint))
    return targetChanged(`The quarantined copy ${quarantined.path} has changed`);
  if (isInPlace && !matchesFingerprint(path, fingerprint)) {
    return targetChanged(
      isQuarantined ? `Something else is now at ${path}` : `${path} has changed since the plan was made`,
    );
  }
  if ((isInPlace && isQuarantined) || pathExists(original.temporary) || pathExists(quarantined.temporary))
    return { state: "partial" };
  return { state: isInPlace ? "before" : "after" };
}

/**
 * Holds the target's parent folder open and, on Linux, works through that handle. So replacing the folder with a
 * symbolic link during the move cannot redirect it.
 */
function withOriginalLocation(job: Job<Detail>, move: (original: TreeLocation) => void): void {
  const folder = dirname(job.detail.path);
  const handle = openSync(folder, constants.O_RDONLY | constants.O_DIRECTORY);
  try {
    const pinned = existsSync("/proc/self/fd") ? `/proc/self/fd/${handle}` : folder;
    if (tryRealPath(pinned) !== folder) throw invalidRequest(`${folder} is now reached through a link`);
    move(locationIn(pinned, job));
  } finally {
    closeSync(handle);
  }
}

/**
 * Tells the next scan not to report the restored skill or plugin as new. A copy that someone else puts back is still
 * reported.
 */
function expectRestore({ store, detail }: Job<Detail>): void {
  const cursors = (name: string): string | undefined => readCursor(store, name);
  store.write(() => {
    for (const sighting of detail.sightings) writeCursors(store, markAsKnown(sighting, cursors));
  });
}
