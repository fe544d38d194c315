/** The entry point of the intake's thread. */
import { parentPort, workerData } from "node:worker_threads";
import { loadConfig } from "../../base/settings/mod.ts";
import { startEvaluationLoop } from "../../scan/watch/mod.ts";
import { reopenStore } from "../existing-store.ts";
import { runLive } from "../scan.ts";
import type { FromIntake, IntakeJob, ToIntake } from "./messages.ts";
import { createExportReceiver } from "./receive-export.ts";

async function runIntake({ location, env }: IntakeJob): Promise<void> {
  const config = loadConfig(location, env);
  using store = reopenStore(config);
  const stop = new AbortController();
  const send = (message: FromIntake): void => parentPort?.postMessage(message);
  const warn = (warning: string): void => send({ warning });

  // Requests and evaluations both need the scan lock. Taking turns here is fair, and spares them polling for it.
  let lastTurn: Promise<unknown> = Promise.resolve();
  function inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const turn = lastTurn.then(work);
    lastTurn = turn.catch(() => undefined);
    return turn;
  }

  const loop = startEvaluationLoop(store, config, {
    signal: stop.signal,
    warn,
    runScan: (options) => inTurn(() => runLive(store, config, { ...options, notify: false })),
  });
  const receive = await createExportReceiver(store, { warn, onStored: loop.wake });
  parentPort?.on("message", async (message: ToIntake) => {
    if (message === "stop") stop.abort();
    else send({ id: message.id, response: await inTurn(() => receive(message.request)) });
  });
  await loop.done;
  await lastTurn;
}

await runIntake(workerData);
parentPort?.close();
