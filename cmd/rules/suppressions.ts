/** The subcommands of `rules` that deal with suppressions. */
import { existsSync } from "node:fs";
import { lockBeside } from "../../db/mod.ts";
import { formatTime, UsageError, visible } from "../../src/base/mod.ts";
import type { Remediation } from "../../src/contracts/mod.ts";
import { checkedReason, loadPolicy } from "../../src/detection/rules/mod.ts";
import { type Hits, resolveFindingId, suppressedHits } from "../../src/findings/mod.ts";
import { type Context, defineTool, parseDeadline } from "../../src/interfaces/cli/mod.ts";
import {
  proposedLines,
  type Silences,
  silenceLines,
  suppressedLines,
} from "../../src/interfaces/cli/views/suppression-views.ts";
import {
  coverFinding,
  DEFAULT_TERM,
  type Proposal,
  performAction,
  suppressionsIn,
} from "../../src/response/actions/mod.ts";
import { gateOf } from "../actions/open.ts";

const NO_HITS: Hits = { hits: 0, last_hit: null };

/** The operator's command is the approval, unless a second approver is required. */
async function perform(context: Context, proposal: Omit<Proposal, "actor">): Promise<Remediation> {
  const { store, actor, log } = context;
  const onWait = (): void => log.info("A scan or another change is running; waiting for it to end");
  // From the plan to its execution, so that of two commands on one suppression the later builds on the earlier.
  using _turn = await lockBeside(store, "suppress", onWait);
  // The executor would wait for a scan too, but without a word.
  (await lockBeside(store, "scan", onWait))[Symbol.dispose]();
  return await performAction({ ...gateOf(context), onWait }, { ...proposal, actor }).finally(context.afterChange);
}

export const suppress = defineTool({
  description: "Stop reporting exactly what a finding matched, for a time",
  args: {
    finding: { type: "positional", required: true, description: "A finding's ID, or a unique start of it" },
    reason: { type: "string", valueHint: "TEXT", description: "Why it is expected (required)" },
    until: { type: "string", valueHint: "DATE", description: "When it expires, in UTC" },
    for: {
      type: "string",
      valueHint: "SPAN",
      description: `How long it lasts, such as 30d (default: ${DEFAULT_TERM})`,
    },
    expires: { type: "string", valueHint: "WHEN", description: "Either of these" },
    rule: { type: "string", valueHint: "RULE,...", description: "Only the matches of these rules" },
  },
  async run(args, context) {
    if (!args.reason?.trim()) throw new UsageError("Missing --reason: say why this is expected.");
    const [flag = "for", second] = (["until", "for", "expires"] as const).filter((name) => args[name]);
    if (second) throw new UsageError(`--${flag} and --${second} exclude each other.`);
    const until = parseDeadline(args[flag] ?? DEFAULT_TERM, `--${flag}`);

    const { store, out, log } = context;
    const finding = resolveFindingId(store, args.finding);
    const instead = `Record a verdict instead: ${context.command("findings", "set-disposition", finding, "expected")}`;
    const { rules } = (await loadPolicy(context.dataDir)).policy;
    const { uncovered, gaps } = coverFinding(store, finding, { rules, only: args.rule, instead });

    const parameters = { reason: checkedReason(args.reason), until: formatTime(until), rule: args.rule };
    const action = await perform(context, { kind: "suppress", target: finding, parameters });
    const { id, state } = action;
    const added = state === "executed" ? suppressionsIn(action) : [];
    if (context.json) out.json({ finding, suppressions: added, uncovered, action: id, state });
    else if (state === "executed") out.lines(suppressedLines(added, finding, { ...context.view, action: id }));
    else out.lines(proposedLines([action], context.view));
    out.flush();
    for (const gap of gaps) log.warn(`Still reported, since covering it would hide other acts too: ${gap}`);
  },
});

export const suppressions = defineTool({
  description: "List the suppressions and trusted hosts and paths, with what each has silenced",
  async run(_args, context) {
    const { policy } = await loadPolicy(context.dataDir);
    const counts = existsSync(context.config.dbPath) ? suppressedHits(context.store) : new Map<string, Hits>();
    const trusted = (kind: "host" | "path", entries: string[]): Silences["trusted"] =>
      entries.map((entry) => ({ kind, entry, ...(counts.get(`trusted:${entry}`) ?? NO_HITS) }));
    const silences: Silences = {
      suppressions: policy.suppressions.map((entry) => ({
        ...entry,
        ...(counts.get(entry.id) ?? NO_HITS),
        expired: Date.parse(entry.until) <= Date.now(),
        unused: !counts.has(entry.id),
      })),
      trusted: [...trusted("host", policy.trustedHosts), ...trusted("path", policy.trustedPaths)],
    };
    if (context.json) context.out.json(silences);
    else context.out.lines(silenceLines(silences, context.screen));
  },
});

export const unsuppress = defineTool({
  description: "Remove suppressions; the next scan reports what they had silenced",
  args: {
    id: {
      type: "positional",
      valueHint: "...",
      description: "A unique start of its ID, or a finding's ID for all of its own",
    },
  },
  async run({ _: words }, context) {
    const action = await perform(context, { kind: "unsuppress", target: words.join() });
    const removed = action.state === "executed" ? suppressionsIn(action) : [];
    if (context.json) return context.out.json({ suppressions: removed, action: action.id, state: action.state });
    if (action.state !== "executed") return context.out.lines(proposedLines([action], context.view));
    const lines = removed.map(({ id, rule }) => visible(`${id}  ${rule}  removed`));
    context.out.lines([...lines, "", `The next scan reports what was silenced. This is action ${action.id}.`]);
  },
});
