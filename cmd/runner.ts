import type { CommandDef } from "citty";
import { resendProjection, retryOutbox } from "../src/app/outbox.ts";
import { createRunner, dryRun, runOnce, runUntilStopped } from "../src/app/runner/mod.ts";
import { counted, UsageError, visible } from "../src/base/mod.ts";
import {
  defineTool,
  POLL_ARG,
  parseCount,
  parseDurationFlag,
  runTool,
  waitForStopSignal,
} from "../src/interfaces/cli/mod.ts";
import { SCAN_ARGS } from "../src/interfaces/cli/scan.ts";
import {
  cycleProgress,
  cycleResult,
  dryRunResult,
  historyResult,
  outboxResult,
} from "../src/interfaces/cli/views/runner-results.ts";
import { commandResultLines } from "../src/interfaces/cli/views/runner-views.ts";

const DEFAULT_HISTORY_LIMIT = 20;

const run = defineTool({
  description: "Scan in cycles, report to the hosted edge, and carry out queued commands",
  args: {
    path: SCAN_ARGS.path,
    once: {
      type: "boolean",
      description: "Run one cycle and exit. Waiting requests are sent even if their retry is not due yet",
    },
    "dry-run": { type: "boolean", description: "Scan, then print what one cycle would send, and send nothing" },
    interval: {
      type: "string",
      valueHint: "SPAN",
      description: "Time between cycles, such as 30s or 1h (default: 5m)",
    },
    poll: POLL_ARG,
  },
  async run(args, context) {
    if (args._.includes("")) throw new UsageError("PATH is empty.");
    const [intervalMs, pollMs] = [
      parseDurationFlag(args.interval, "--interval"),
      parseDurationFlag(args.poll, "--poll"),
    ];
    const { store, config, screen } = context;
    const stop = new AbortController();
    const runner = createRunner(store, config, {
      paths: args._,
      intervalMs,
      forceRefresh: args.once,
      offline: args["dry-run"],
      signal: stop.signal,
      warn: (message) => context.warn(visible(message)),
    });
    if (args["dry-run"]) return dryRunResult(await dryRun(runner), screen);
    if (args.once) return cycleResult(await runOnce(runner), screen);

    void waitForStopSignal().then(() => stop.abort());
    const summary = await runUntilStopped(runner, {
      pollMs,
      onCycle: (report) => context.print(cycleProgress(report, screen)),
      onCommand: (result) => context.printText(commandResultLines(result, screen)),
    });
    return { value: summary, view: () => [] };
  },
});

const outbox = defineTool({
  description: "List the requests that are waiting for the edge, and those that it rejected",
  args: {
    retry: {
      type: "boolean",
      description: "Queue the rejected requests again, and skip the wait before the next attempt",
    },
    resend: {
      type: "boolean",
      description: "Send all of this machine's shared records again, for example after the edge has lost its data",
    },
  },
  async run({ retry, resend }, context) {
    const store = context.requireStore();
    const notes: string[] = [];
    if (retry) notes.push(`Queued ${counted(await retryOutbox(context), "entry", "entries")} again.`);
    if (resend) {
      await resendProjection(context);
      notes.push("The next cycle sends the whole projection again.");
    }
    return { ...outboxResult(store, context.view), notes };
  },
});

const history = defineTool({
  description: "List the latest cycles, newest first",
  args: {
    limit: {
      type: "string",
      valueHint: "N",
      description: `List at most this many (default: ${DEFAULT_HISTORY_LIMIT})`,
    },
  },
  run(args, context) {
    const limit = parseCount(args.limit, "--limit") ?? DEFAULT_HISTORY_LIMIT;
    return historyResult(context.requireStore(), limit, context.screen);
  },
});

export const runner: CommandDef = { ...run, subCommands: { outbox, history } };

if (import.meta.main) await runTool(runner, "runner");
