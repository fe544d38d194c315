import { defineCommand } from "citty";
import { counted, didYouMean, ruleId, SecopsError } from "../src/base/mod.ts";
import {
  failingExamples,
  listRules,
  loadPolicy,
  policyOf,
  readRuleFiles,
  withBuiltIn,
} from "../src/detection/rules/mod.ts";
import { defineTool, EXIT, runTool } from "../src/interfaces/cli/mod.ts";
import { failureLines, ruleNote, ruleTable } from "../src/interfaces/cli/views/rule-views.ts";
import { suppress, suppressions, unsuppress } from "./rules/suppressions.ts";

/** No ID has a dot or a slash. */
const FILE = /[./]/;

function findRule<T extends { id: string }>(rules: readonly T[], typed: string): T {
  const started = rules.filter(({ id }) => id.startsWith(ruleId(typed)));
  const rule = started.length === 1 ? started[0] : started.find(({ id }) => id === ruleId(typed));
  if (rule) return rule;
  const ids = rules.map(({ id }) => id);
  throw new SecopsError(`Cannot find rule "${typed}".${didYouMean(typed, ids)}`);
}

const list = defineTool({
  description: "List the rules by tactic, and your own",
  async run(_args, { dataDir, out, json, screen }) {
    const loaded = await loadPolicy(dataDir);
    const rules = listRules(loaded);
    if (json) out.jsonList("rules", rules, { policy_hash: loaded.hash });
    else out.lines(ruleTable(rules, screen));
  },
});

const show = defineTool({
  description: "Show what one rule matches and why",
  args: { id: { type: "positional", required: true, description: "A rule's ID, or a unique start of it" } },
  async run({ id }, { dataDir, out, json, view }) {
    const rule = findRule(listRules(await loadPolicy(dataDir)), id);
    if (json) out.json(rule);
    else out.lines(ruleNote(rule, view));
  },
});

const test = defineTool({
  description: "Check rules against their own examples",
  args: {
    rule: { type: "positional", required: false, valueHint: "...", description: "IDs or YAML files (default: all)" },
  },
  async run({ _: words }, { dataDir, out, log, json, screen }) {
    const files = readRuleFiles([...new Set(words.filter((word) => FILE.test(word)))]);
    const ids = words.filter((word) => !FILE.test(word));
    // Files alone are tried beside the built-in rules, so a fault in the data folder is not in their way.
    const written = files.length > 0 && ids.length === 0 ? withBuiltIn([]) : (await loadPolicy(dataDir)).written;
    const fromFiles = files.flatMap((file) => file.rules);
    // Examples speak of a rule as it was written, so overrides do not apply.
    const all = [
      ...new Map([...written.map(({ rule }) => rule), ...fromFiles].map((rule) => [rule.id, rule])).values(),
    ];
    const chosen = words.length === 0 ? all : [...new Set([...fromFiles, ...ids.map((id) => findRule(all, id))])];
    if (chosen.length === 0) throw new SecopsError(`Cannot test ${words.join(", ")}: there is no rule in it`);

    const failures = failingExamples(policyOf(all), chosen);
    const examples = chosen.reduce((total, { fires, quiet }) => total + fires.length + quiet.length, 0);
    const untested = chosen.filter(({ fires }) => fires.length === 0).map(({ id }) => id);
    const outcome = failures.length > 0 ? `${failures.length} failed` : "none failed";
    const summary = `Tried ${counted(examples, "example")} of ${counted(chosen.length, "rule")}: ${outcome}.`;
    if (json) out.json({ rules: chosen.length, examples, failures, untested, ...(failures[0] && { error: summary }) });
    else out.lines([...failureLines(failures, screen), summary]);
    out.flush();
    for (const id of untested) log.warn(`${id} has no example under \`fires\`, so nothing shows that it can match`);
    return failures.length > 0 ? EXIT.failed : EXIT.done;
  },
});

export const rules = defineCommand({
  meta: { description: "Read and test the rules, and suppress what is expected" },
  subCommands: { list, show, test, suppress, suppressions, unsuppress },
});

if (import.meta.main) await runTool(rules, "rules");
