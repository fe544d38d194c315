import type { CommandDef } from "citty";
import { createRunner } from "../src/app/runner/mod.ts";
import { counted, UsageError, visible } from "../src/base/mod.ts";
import {
  type Cycle,
  collect,
  listCycles,
  listOutbox,
  lockRunner,
  outboxDepth,
  plannedRequests,
  type Runner,
  readBackoff,
  resendAll,
  retrySetAside,
  runCycle,
  runLoop,
} from "../src/fleet/runner/mod.ts";
import {
  type Context,
  defineTool,
  EXIT,
  parseCount,
  parseSpan,
  runTool,
  stopSignal,
} from "../src/interfaces/cli/mod.ts";
import { SCAN_ARGS } from "../src/interfaces/cli/scan.ts";
import {
  commandResultLines,
  cycleLines,
  cycleTable,
  outboxLines,
  requestLines,
} from "../src/interfaces/cli/views/runner-views.ts";

const CYCLES_SHOWN = 20;

const run = defineTool({
  description: "Scan in cycles, report to the hosted edge, and carry out queued commands",
  args: {
    path: SCAN_ARGS.path,
    once: { type: "boolean", description: "Run one cycle, and try the outbox at once whatever its backoff" },
    "dry-run": { type: "boolean", description: "Scan, then print what one cycle would send, and send nothing" },
    interval: { type: "string", valueHint: "SPAN", description: "From one cycle to the next: 30s, 1h (default: 5m)" },
    poll: { type: "string", valueHint: "SPAN", description: "How often to look for commands meanwhile (default: 30s)" },
  },
  async run(args, context) {
    if (args._.includes("")) throw new UsageError("PATH is empty.");
    const [intervalMs, pollMs] = [parseSpan(args.interval, "--interval"), parseSpan(args.poll, "--poll")];
    const { store, config, log } = context;
    const stop = new AbortController();
    const warn = (message: string): void => log.warn(visible(message));
    const mode = { eager: args.once, offline: args["dry-run"] };
    const runner = createRunner(store, config, { paths: args._, intervalMs, ...mode, signal: stop.signal, warn });
    if (args["dry-run"]) return dryRun(runner, context);

    using _lock = await lockRunner(store);
    if (args.once) return await once(runner, context);
    void stopSignal().then(() => stop.abort());
    return await loop(runner, context, pollMs);
  },
});

async function once(runner: Runner, context: Context): Promise<number> {
  const report = await runCycle(runner, { force: true });
  if (context.json) context.out.json(report);
  else context.out.lines(cycleLines(report, context.screen));
  return conclude(report, context);
}

/** With `--json` it prints one value, when it is stopped. */
async function loop(runner: Runner, context: Context, pollMs: number | undefined): Promise<void> {
  const { json, out, screen } = context;
  const summary: { cycles: number; last: Cycle | null } = { cycles: 0, last: null };
  await runLoop(runner, {
    pollMs,
    onCycle(report) {
      summary.cycles++;
      summary.last = report;
      if (!json) out.lines(cycleLines(report, screen));
      conclude(report, context);
    },
    onCommand(result) {
      if (!json) out.lines(commandResultLines(result, screen));
      out.flush();
    },
  });
  if (json) out.json(summary);
}

async function dryRun(runner: Runner, context: Context): Promise<number> {
  const cycle = await collect(runner);
  const requests = plannedRequests(runner, cycle);
  if (context.json) context.out.jsonList("requests", requests, { ...cycle, commands: [], dry_run: true });
  else context.out.lines(requestLines(requests, context.screen));
  const status = conclude(cycle, context);
  context.log.info("This was a dry run: nothing was sent.");
  return status;
}

/** Says what went wrong in a cycle, and returns its exit status. */
function conclude({ state, collectors, edge, outbox }: Cycle, { out, log }: Context): number {
  out.flush();
  for (const { message } of collectors) if (message) log[state === "failed" ? "error" : "warn"](visible(message));
  if (edge?.problem) log.warn(`${visible(edge.problem)} (${outbox.depth} waiting in the outbox)`);
  if (outbox.full) log.warn("The outbox is full, so further changes wait in the store until the edge is back.");
  return state === "failed" ? EXIT.failed : EXIT.done;
}

const outbox = defineTool({
  description: "List what waits for the edge, and what it refused",
  args: {
    retry: { type: "boolean", description: "Queue what was set aside again, and end the backoff" },
    resend: { type: "boolean", description: "Send the whole projection again, as for an edge that lost its data" },
  },
  run({ retry, resend }, context) {
    const { out, log } = context;
    const store = context.requireStore();
    if (retry) log.info(`Queued ${counted(retrySetAside(store), "entry", "entries")} again.`);
    if (resend) {
      resendAll(store);
      log.info("The next cycle sends the whole projection again.");
    }
    const listing = { ...outboxDepth(store), backoff: readBackoff(store) ?? null, entries: listOutbox(store) };
    if (context.json) out.json(listing);
    else out.lines(outboxLines(listing, context.view));
  },
});

const history = defineTool({
  description: "List the latest cycles, newest first",
  args: { limit: { type: "string", valueHint: "N", description: `Only so many (default: ${CYCLES_SHOWN})` } },
  run(args, context) {
    const limit = parseCount(args.limit, "--limit") ?? CYCLES_SHOWN;
    const cycles = listCycles(context.requireStore(), limit);
    if (context.json) context.out.json({ cycles });
    else context.out.lines(cycleTable(cycles, context.screen));
  },
});

export const runner: CommandDef = { ...run, subCommands: { outbox, history } };

if (import.meta.main) await runTool(runner, "runner");
