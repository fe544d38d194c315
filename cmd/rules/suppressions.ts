/** The subcommands of `rules` that deal with suppressions. */
import { existsSync } from "node:fs";
import { ruleId, SecopsError, UsageError, visible } from "../../src/contracts/mod.ts";
import { coverOf } from "../../src/detect/mod.ts";
import { type Hits, isRaised, resolveFindingId, suppressedHits, witnessesOf } from "../../src/findings/mod.ts";
import { type Author, addSuppressions, loadPolicy, removeSuppressions } from "../../src/rules/mod.ts";
import { type Silences, silenceLines, suppressedLines } from "../../src/terminal/mod.ts";
import { type Context, defineTool, parseDeadline } from "../cli/mod.ts";

const DEFAULT_TERM = "90d";
const NO_HITS: Hits = { hits: 0, last_hit: null };

function authorOf({ dataDir, actor, log }: Context): Author {
  return { dataDir, actor, onWait: () => log.info("A scan or another change is running; waiting for it to end") };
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
    if (isRaised(store, finding)) {
      throw new SecopsError(`Cannot suppress ${finding}: it is a standing condition, not a rule's match.\n${instead}`);
    }
    const witnesses = witnessesOf(store, finding);
    const matched = [...new Set(witnesses.flatMap(({ matches }) => matches.map(({ rule }) => rule)))];
    const wanted = args.rule?.split(",").map(ruleId) ?? matched;
    const stray = wanted.find((rule) => !matched.includes(rule));
    if (stray !== undefined)
      throw new UsageError(`${finding} has no match of "${stray}", only of ${matched.join(", ")}.`);

    const { policy } = await loadPolicy(context.dataDir);
    const { scopes, uncovered } = coverOf(witnesses, policy.rules, new Set(wanted));
    const gaps = uncovered.map(({ rule, target, reason }) => `${rule} on ${visible(target)}: ${reason}`);
    if (scopes.length === 0) {
      const lines = gaps.map((gap) => `  ${gap}`);
      throw new SecopsError(
        [`Cannot suppress ${finding} without hiding other acts too:`, ...lines, instead].join("\n"),
      );
    }

    const added = await addSuppressions(store, { scopes, reason: args.reason, until, finding }, authorOf(context));
    if (context.json) out.json({ finding, suppressions: added, uncovered });
    else out.lines(suppressedLines(added, finding, context.view));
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
    const removed = await removeSuppressions(context.store, words, authorOf(context));
    if (context.json) return context.out.json({ suppressions: removed });
    const lines = removed.map(({ id, rule }) => visible(`${id}  ${rule}  removed`));
    context.out.lines([...lines, "", "The next scan reports what was silenced."]);
  },
});
