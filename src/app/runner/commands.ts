/** What each kind of coordinator command does. */

import { readNumber } from "../../../db/mod.ts";
import { ProblemError } from "../../base/mod.ts";
import { NO_SUCH_FINDING } from "../../contracts/mod.ts";
import { type CommandHandlers, type CommandJob, type CommandOutcome, runCycleCommand } from "../../fleet/runner/mod.ts";
import { type App, createApp } from "../app.ts";
import { backfillOntology } from "../backfill.ts";
import { triageFindings } from "../findings.ts";
import { runLive } from "../scan.ts";
import { researchPackage } from "./research.ts";

export const BUILT_IN_HANDLERS: CommandHandlers = {
  run_cycle: runCycleCommand,
  run_detection: runDetection,
  backfill,
  research_package: researchPackage,
  triage,
};

async function runDetection({ runner: { store, config, warn }, pause }: CommandJob): Promise<CommandOutcome> {
  if (readNumber(store, "event_seq") === 0) return { state: "succeeded", detail: "no events are stored" };
  const run = await runLive(store, config, {
    skipExport: true,
    keepsPolicy: true,
    notify: false,
    observer: { notice: warn, warn, pause },
  });
  return { state: "succeeded", detail: `new findings: ${run.new_findings}` };
}

/** It always starts from the first row, because every scan has already projected the rows after the checkpoints. */
async function backfill({ runner, pause }: CommandJob): Promise<CommandOutcome> {
  const { counts, left_out } = await backfillOntology(runner, { rebuild: true, onBatch: pause });
  const rows = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return { state: left_out > 0 ? "degraded" : "succeeded", detail: `rows: ${rows}, left out: ${left_out}` };
}

async function triage({ runner: { store, config, warn }, command, commit }: CommandJob): Promise<CommandOutcome> {
  const { finding = "", status, disposition, note } = command.payload;
  const done = [status && "status set", disposition && "disposition set", note && "note added"].filter(Boolean);
  const outcome: CommandOutcome =
    done.length > 0 ? { state: "succeeded", detail: done.join(", ") } : { state: "failed", detail: "no change named" };
  const app: App = {
    ...createApp(store, config, { warn, notify: false }),
    // The change and the record that the command has run are one transaction, so a restart cannot add a note twice.
    write: async (work) =>
      store.write(() => {
        const value = work();
        commit(() => outcome);
        return value;
      }),
  };
  try {
    await triageFindings(app, [finding], { status, disposition, note: note || undefined, actor: command.queued_by });
    return outcome;
  } catch (error) {
    if (error instanceof ProblemError && error.code === "not_found")
      return { state: "failed", detail: NO_SUCH_FINDING };
    throw error;
  }
}
