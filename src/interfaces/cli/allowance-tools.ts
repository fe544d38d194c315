/** The subcommands of `guard` with which the user lets a blocked call through. */
import {
  findBlockedAct,
  grantAllowance,
  readAllowances,
  requirePerson,
  revokeAllowances,
} from "../../app/guard-allowances.ts";
import { HOUR_MS, parseDuration, SecopsError, UsageError } from "../../base/mod.ts";
import { MAX_ALLOWANCE_MS } from "../../guard/allowances/mod.ts";
import { defineTool } from "./tool.ts";
import { allowancesResult, blockedActLines, grantedResult, revokedResult } from "./views/allowance-views.ts";

const LONGEST = `${MAX_ALLOWANCE_MS / HOUR_MS}h`;

function parseTerm(typed: string): number {
  const durationMs = parseDuration(typed);
  if (durationMs && durationMs <= MAX_ALLOWANCE_MS) return durationMs;
  throw new UsageError(`Cannot use "${typed}" for --for: it takes a duration of up to ${LONGEST}, such as 15m or 1h.`);
}

/** The whole word is needed, so that a stray key does not answer. The end of input is a no. */
async function isConfirmed(): Promise<boolean> {
  for await (const line of console) return line.trim().toLowerCase() === "yes";
  return false;
}

export const allow = defineTool({
  description: "Let a call that the guard blocked through, once or for a while. It asks you to confirm, on a terminal",
  args: {
    code: { type: "positional", required: true, description: "The code in the reason for the block" },
    for: {
      type: "string",
      valueHint: "DURATION",
      description: `Allow it for this long, up to ${LONGEST} (default: once)`,
    },
  },
  async run(args, context) {
    const durationMs = args.for === undefined ? undefined : parseTerm(args.for);
    requirePerson(process.env, Boolean(process.stdin.isTTY && process.stdout.isTTY));
    const request = findBlockedAct(context.config.dataDir, args.code);
    context.out.lines(blockedActLines(request, context.screen));
    context.out.stream([
      `Allow this call ${args.for === undefined ? "once" : `for ${args.for}`}? Type yes to allow it: `,
    ]);
    context.out.flush();
    if (!(await isConfirmed())) throw new SecopsError("Nothing was allowed, since the answer was not yes");
    return grantedResult(grantAllowance(context, request, { actor: context.actor, durationMs }));
  },
});

export const allowances = defineTool({
  description: "List the allowances that are in force",
  run: (_args, { config, screen }) => allowancesResult(readAllowances(config.dataDir), screen),
});

export const revoke = defineTool({
  description: "End an allowance",
  args: {
    code: { type: "positional", required: false, description: "The allowance's code" },
    all: { type: "boolean", description: "End every allowance" },
  },
  run({ code, all }, context) {
    if ((code === undefined) !== Boolean(all)) throw new UsageError("Give either an allowance's code or --all.");
    return revokedResult(revokeAllowances(context, { actor: context.actor, code }));
  },
});
