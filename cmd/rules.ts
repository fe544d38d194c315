import { defineCommand } from "citty";
import { showRule, testRules } from "../src/app/rules.ts";
import { listSuppressions, removeSuppressions, suppressFinding } from "../src/app/suppressions.ts";
import { UsageError } from "../src/base/mod.ts";
import { listRules, loadPolicy } from "../src/detection/rules/mod.ts";
import { type Context, defineTool, jsonList, parseDeadline, runTool } from "../src/interfaces/cli/mod.ts";
import { ruleNote, ruleTable, ruleTestResult } from "../src/interfaces/cli/views/rule-views.ts";
import {
  suppressionListLines,
  suppressResult,
  unsuppressResult,
} from "../src/interfaces/cli/views/suppression-views.ts";
import { DEFAULT_SUPPRESSION_PERIOD } from "../src/response/actions/mod.ts";

function reportWait({ log }: Context): () => void {
  return () => log.info("A scan or another change is running; waiting for it to end");
}

const list = defineTool({
  description: "List the built-in rules by ATT&CK tactic, and your own rules",
  async run(_args, { dataDir, screen }) {
    const loaded = await loadPolicy(dataDir);
    const rules = listRules(loaded);
    return { value: jsonList("rules", rules, { policy_hash: loaded.hash }), view: () => ruleTable(rules, screen) };
  },
});

const show = defineTool({
  description: "Show what one rule matches and why",
  args: { id: { type: "positional", required: true, description: "A rule's ID, or a unique prefix of it" } },
  async run({ id }, { dataDir, view }) {
    const rule = await showRule(dataDir, id);
    return { value: rule, view: () => ruleNote(rule, view) };
  },
});

const test = defineTool({
  description: "Check rules against their own examples",
  args: {
    rule: { type: "positional", required: false, valueHint: "...", description: "IDs or YAML files (default: all)" },
  },
  run: async ({ _: words }, { dataDir, screen }) => ruleTestResult(await testRules(dataDir, words), screen),
});

const suppress = defineTool({
  description: "Stop reporting the exact activity behind a finding, until the suppression expires",
  args: {
    finding: { type: "positional", required: true, description: "A finding's ID, or a unique prefix of it" },
    reason: { type: "string", valueHint: "TEXT", description: "Why this activity is expected (required)" },
    until: { type: "string", valueHint: "DATE", description: "When it expires, in UTC" },
    for: {
      type: "string",
      valueHint: "SPAN",
      description: `How long it lasts, such as 30d (default: ${DEFAULT_SUPPRESSION_PERIOD})`,
    },
    expires: {
      type: "string",
      valueHint: "WHEN",
      description: "When it expires: either a date (like --until) or a duration (like --for)",
    },
    rule: { type: "string", valueHint: "RULE,...", description: "Suppress only the matches of these rules" },
  },
  async run(args, context) {
    if (!args.reason?.trim()) throw new UsageError("Missing --reason: say why this is expected.");
    const [flag = "for", second] = (["until", "for", "expires"] as const).filter((name) => args[name]);
    if (second) throw new UsageError(`--${flag} and --${second} exclude each other.`);
    const until = parseDeadline(args[flag] ?? DEFAULT_SUPPRESSION_PERIOD, `--${flag}`);
    const suppressed = await suppressFinding(context, args.finding, {
      reason: args.reason,
      until,
      rules: args.rule,
      actor: context.actor,
      advice: (id) => `Record a verdict instead: ${context.command("findings", "set-disposition", id, "expected")}`,
      onWait: reportWait(context),
    });
    return suppressResult(suppressed, context.view);
  },
});

const suppressions = defineTool({
  description: "List the suppressions and trusted hosts and paths, with what each has silenced",
  async run(_args, context) {
    const listed = await listSuppressions(context);
    return { value: listed, view: () => suppressionListLines(listed, context.screen) };
  },
});

const unsuppress = defineTool({
  description: "Remove suppressions; the next scan reports what they had silenced",
  args: {
    id: {
      type: "positional",
      valueHint: "...",
      description:
        "A suppression's ID or a unique prefix of it. A finding's ID removes all of that finding's suppressions",
    },
  },
  async run({ _: words }, context) {
    const removed = await removeSuppressions(context, words, { actor: context.actor, onWait: reportWait(context) });
    return unsuppressResult(removed, context.view);
  },
});

export const rules = defineCommand({
  meta: { description: "Read and test the rules, and suppress findings that you expect" },
  subCommands: { list, show, test, suppress, suppressions, unsuppress },
});

if (import.meta.main) await runTool(rules, "rules");
