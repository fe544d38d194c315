/** Lets a call through that the guard would block, if the user has allowed it. Otherwise it gives the act a code. */
import { sha256Json } from "../../base/hash/mod.ts";
import { counted, LIMITS } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import type { Block, Review } from "../block.ts";
import type { AllowedUse, JudgedCall } from "../session.ts";
import { type Act, covers, hashCall, hashParts } from "./act.ts";
import { allowCommand } from "./command.ts";
import { isInForce, listAllowances, recordUse, saveRequest } from "./files.ts";

/** A host runs all its hooks for one call within this time. */
const SAME_CALL_MS = 30_000;
const MAX_REASONS = 20;
const MAX_TEXT_LENGTH = 1024;

interface ReviewOptions {
  dataDir: string;
  runtime: string;
  program?: readonly string[];
}

/**
 * Whether another of our hooks has just let this very call through. Where the host gives calls no ID, each hook,
 * known by its command line, lets one call through.
 */
function isSameCall(
  { callId, allowed }: JudgedCall,
  block: Block,
  { call, hooks: [hook = ""] }: Omit<AllowedUse, "code">,
): boolean {
  if (allowed?.call !== call || Math.abs(Date.now() - allowed.time) > SAME_CALL_MS) return false;
  return callId && block.callId ? callId === block.callId : !allowed.hooks.includes(hook);
}

function listCautions({ event, effects }: Block): string[] {
  const written = event.actions.reduce(
    (sum, action) => sum + (action.type === "write" ? (action.content?.length ?? 0) : 0),
    0,
  );
  const cautions = [
    event.text.length > LIMITS.summaryLength &&
      `The call has ${counted(event.text.length, "character")}, and only part of it is shown.`,
    written > 0 && `It writes ${counted(written, "character")}, not shown here.`,
    effects.some(({ kind }) => kind === "opaque") && "Part of it was not analysed, and could do anything.",
  ];
  return cautions.filter((caution) => caution !== false);
}

function offer(block: Block, act: Act, { dataDir, runtime, program }: ReviewOptions): Review {
  const { event, summary, matches } = block;
  const clean = (text: string): string => redact(text).slice(0, MAX_TEXT_LENGTH).toWellFormed();
  const reasons = matches.map(({ headline, rule, severity }) => clean(`${severity} ${headline} (rule ${rule})`));
  const code = saveRequest(dataDir, {
    act,
    runtime,
    tool: clean(event.tool),
    folder: clean(event.cwd ?? ""),
    summary,
    reasons: [...new Set(reasons)].slice(0, MAX_REASONS),
    cautions: listCautions(block),
  });
  return { command: allowCommand(code, dataDir, program) };
}

/** Call it with the session locked. Throws if the files cannot be read or written. */
export function reviewBlock(block: Block, options: ReviewOptions): Review {
  const { dataDir, runtime } = options;
  const call = hashCall(runtime, block.event, block.args);
  const use = { call, time: Date.now(), hooks: [sha256Json(process.argv, 16)] };
  const first = block.pending.findLast((entry) => isSameCall(entry, block, use))?.allowed;
  if (first) {
    first.hooks = [...new Set([...first.hooks, ...use.hooks])];
    return { isRepeat: true };
  }
  const act = { call, parts: hashParts(block) };
  const allowance = listAllowances(dataDir).find(
    (each) => covers(each.act, act) && isInForce(dataDir, each) && recordUse(dataDir, each),
  );
  return allowance ? { use: { ...use, code: allowance.code } } : offer(block, act, options);
}
