/** Moves a skill or a plugin out of the runtime's reach, and back. */
import { accessSync, closeSync, constants, existsSync, openSync, readdirSync, rmdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readCursor, writeCursors } from "../../../../../db/mod.ts";
import { makePrivateFolder, whyUnreadable } from "../../../../base/files/mod.ts";
import { ProblemError } from "../../../../base/mod.ts";
import { entityId } from "../../../../ontology/mod.ts";
import { expectSighting, type Sighting } from "../../../../runtimes/mod.ts";
import { quarantineFolder, refreshExtensions } from "../../../../supply-chain/mod.ts";
import type { Executor, Job, Standing } from "../../executor.ts";
import { changed, refuse, requireUnchanged } from "../../refusal.ts";
import { realPathOf, stands } from "../files.ts";
import { findTarget, type Target } from "./target.ts";
import { type End, isTree, moveTree, readTree, type Tree } from "./tree.ts";

interface Detail extends Tree {
  path: string;
  sightings: Sighting[];
}

export const quarantine: Executor<Detail> = {
  kind: "quarantine",
  class: "customer_control_change",
  summary: "Move a skill or plugin out of the runtime's reach. The target is its folder, name or pkg: ID",
  parameters: {},

  async plan({ target: typed }, around) {
    const target = await findTarget(typed.trim(), around);
    const { ecosystem, name, path, configured, sightings } = target;
    const tree = movableTree(path);
    return {
      target: path,
      summary: `Quarantine the ${ecosystem} ${name}`,
      steps: [
        `Check that ${path} is unchanged: ${tree.entries} entries, ${tree.bytes} bytes, fingerprint ${tree.fingerprint}`,
        `Move it into ${quarantineFolder(around.config)}`,
      ],
      rollback: [`Move it back to ${path}, unless something stands there or the quarantined copy has changed`],
      warnings: [
        "A runtime that has already loaded it keeps it until it is restarted.",
        ...(configured ? ["Only the runtime's configuration, which an agent can write, points to this folder."] : []),
      ],
      entities: entitiesOf(target),
      detail: { path, ...tree, sightings },
    };
  },

  inspect: async (job) => standingOf(job),

  async execute(job) {
    requireUnchanged(standingOf(job));
    const vault = vaultOf(job);
    makePrivateFolder(dirname(vault.path));
    inPlace(job, (place) => moveTree(place, vault, job.detail.fingerprint));
    await refreshExtensions(job.store, job.config);
    return `Moved ${job.detail.path} to ${vault.path}`;
  },

  async rollback(job) {
    requireUnchanged(standingOf(job));
    const vault = vaultOf(job);
    // Before, in case we are killed; and after, in case a scan came in between.
    announceReturn(job);
    inPlace(job, (place) => moveTree(vault, place, job.detail.fingerprint));
    announceReturn(job);
    const folder = dirname(vault.path);
    if (stands(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    await refreshExtensions(job.store, job.config);
    return `Restored ${job.detail.path}`;
  },
};

function movableTree(path: string): Tree {
  try {
    accessSync(dirname(path), constants.W_OK);
    return readTree(path);
  } catch (error) {
    throw refuse(`Cannot quarantine ${path}: ${whyUnreadable(error)}`);
  }
}

/** A name that no ID can hold must not shield it. */
function entitiesOf({ ecosystem, name }: Target): string[] {
  try {
    return [entityId("package", ecosystem, name)];
  } catch (error) {
    if (error instanceof ProblemError) return [];
    throw error;
  }
}

function endIn(folder: string, { id, detail }: Job<Detail>): End {
  return { path: join(folder, basename(detail.path)), spare: join(folder, `.${id}.secops-moving`) };
}

function vaultOf(job: Job<Detail>): End {
  return endIn(join(quarantineFolder(job.config), job.id), job);
}

function standingOf(job: Job<Detail>): Standing {
  const { path, fingerprint } = job.detail;
  const folder = dirname(path);
  if (realPathOf(folder) !== folder) return changed(`${folder} is gone, or is now reached through a link`);
  const [place, vault] = [endIn(folder, job), vaultOf(job)];
  const [isHome, isHeld] = [stands(path), stands(vault.path)];
  if (!isHome && !isHeld) return changed(`${path} is gone, and is not in quarantine`);
  if (isHeld && !isTree(vault.path, fingerprint)) return changed(`The quarantined copy ${vault.path} has changed`);
  if (isHome && !isTree(path, fingerprint)) {
    return changed(isHeld ? `Something else now stands at ${path}` : `${path} has changed since the plan was made`);
  }
  if ((isHome && isHeld) || stands(place.spare) || stands(vault.spare)) return { state: "partial" };
  return { state: isHome ? "before" : "after" };
}

/** Holds the target's folder open and, on Linux, works through that handle, so a link swapped in now diverts nothing. */
function inPlace(job: Job<Detail>, move: (place: End) => void): void {
  const folder = dirname(job.detail.path);
  const handle = openSync(folder, constants.O_RDONLY | constants.O_DIRECTORY);
  try {
    const held = existsSync("/proc/self/fd") ? `/proc/self/fd/${handle}` : folder;
    if (realPathOf(held) !== folder) throw refuse(`${folder} is now reached through a link`);
    move(endIn(held, job));
  } finally {
    closeSync(handle);
  }
}

/** Our own restore is no news to a scan. A copy that someone else puts back still is. */
function announceReturn({ store, detail }: Job<Detail>): void {
  const cursors = (name: string): string | undefined => readCursor(store, name);
  store.write(() => {
    for (const sighting of detail.sightings) writeCursors(store, expectSighting(sighting, cursors));
  });
}
