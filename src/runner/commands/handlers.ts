/** What each kind of command does. To add a kind, pass its `Handler` in the runner's options. */
import { readNumber } from "../../../db/mod.ts";
import { type Command, type CommandKind, SecopsError } from "../../contracts/mod.ts";
import { addNote, resolveFindingId, setDisposition, setStatus } from "../../findings/mod.ts";
import { runLive } from "../../pipeline/mod.ts";
import { keepUp, projectChanges, resetCheckpoints } from "../../projection/mod.ts";
import { collect, publish } from "../cycle.ts";
import { saveCycle } from "../history.ts";
import type { Link } from "../link.ts";
import { researchPackage } from "../research.ts";
import type { Runner } from "../runner.ts";
import type { Outcome } from "./ledger.ts";

export interface Job {
  /** Its signal also fires when the command is canceled. */
  runner: Runner;
  link: Link | undefined;
  command: Command;
  /** Long work awaits it between its steps, so that the lease is renewed. */
  pause(): Promise<void>;
  /** Runs an effect that must not happen twice in one transaction with the record that it has happened. */
  commit(effect: () => Outcome): Outcome;
}

/** A runner that is killed before `commit` runs the handler again, so what comes before it must be safe to repeat. */
export type Handler = (job: Job) => Promise<Outcome>;
export type Handlers = Partial<Record<CommandKind, Handler>>;

export const BUILT_IN_HANDLERS: Handlers = {
  run_cycle: runCycle,
  run_detection: runDetection,
  backfill,
  research_package: researchPackage,
  triage,
};

async function runCycle({ runner, link, commit }: Job): Promise<Outcome> {
  const cycle = await collect(runner);
  const detail = `cycle ${cycle.sequence}`;
  commit(() => {
    saveCycle(runner.store, cycle);
    return { state: cycle.state, detail };
  });
  return { state: (await publish(runner, link, cycle)).state, detail };
}

async function runDetection({ runner: { store, config, warn }, pause }: Job): Promise<Outcome> {
  if (readNumber(store, "event_seq") === 0) return { state: "succeeded", detail: "no events are stored" };
  const run = await runLive(store, config, { skipExport: true, undelivered: true, observer: { notice: warn, pause } });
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
  await keepUp(store, config, { warn });
  return outcome;
}
