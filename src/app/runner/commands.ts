/** What each kind of coordinator command does. */
import { readNumber } from "../../../db/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { addNote, resolveFindingId, setDisposition, setStatus } from "../../findings/mod.ts";
import { type Handlers, type Job, type Outcome, runCycleCommand } from "../../fleet/runner/mod.ts";
import { projectChanges, resetCheckpoints } from "../../projection/mod.ts";
import { afterChange } from "../after-change.ts";
import { runLive } from "../scan.ts";
import { researchPackage } from "./research.ts";

export const BUILT_IN_HANDLERS: Handlers = {
  run_cycle: runCycleCommand,
  run_detection: runDetection,
  backfill,
  research_package: researchPackage,
  triage,
};

async function runDetection({ runner: { store, config, warn }, pause }: Job): Promise<Outcome> {
  if (readNumber(store, "event_seq") === 0) return { state: "succeeded", detail: "no events are stored" };
  const run = await runLive(store, config, { skipExport: true, notify: false, observer: { notice: warn, pause } });
  return { state: "succeeded", detail: `new findings: ${run.new_findings}` };
}

/** From the first row, since every scan has already projected what is past the checkpoints. */
async function backfill({ runner: { store, workspace }, pause }: Job): Promise<Outcome> {
  resetCheckpoints(store, workspace);
  const { counts, left_out } = await projectChanges(store, { workspace, onBatch: pause });
  const rows = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return { state: left_out > 0 ? "degraded" : "succeeded", detail: `rows: ${rows}, left out: ${left_out}` };
}

async function triage({ runner: { store, config, warn }, command, commit }: Job): Promise<Outcome> {
  const { finding = "", status, disposition, note } = command.payload;
  const actor = command.queued_by;
  let ids: string[];
  try {
    ids = [resolveFindingId(store, finding)];
  } catch (error) {
    if (error instanceof SecopsError) return { state: "failed", detail: "no such finding" };
    throw error;
  }
  const outcome = commit(() => {
    if (status) setStatus(store, ids, { to: status, actor });
    if (disposition) setDisposition(store, ids, { to: disposition, actor });
    if (note) addNote(store, ids, { author: actor, text: note });
    const done = [status && "status set", disposition && "disposition set", note && "note added"].filter(Boolean);
    return done.length > 0
      ? { state: "succeeded", detail: done.join(", ") }
      : { state: "failed", detail: "no change named" };
  });
  await afterChange(store, config, { warn, notify: false });
  return outcome;
}
