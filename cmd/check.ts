import { DEFAULT_CHECK_LIMIT, runCheck } from "../src/app/check.ts";
import { findExistingStore } from "../src/app/existing-store.ts";
import { normaliseWord, visibleJson } from "../src/base/mod.ts";
import { CHECKS } from "../src/contracts/mod.ts";
import { defineTool, JsonText, parseCount, parseWord, runTool } from "../src/interfaces/cli/mod.ts";

export const check = defineTool({
  description: "Check for open findings of malware or exfiltration, and print the result as one line of JSON",
  args: {
    kind: { type: "positional", required: false, description: `${CHECKS.join(", ")} (default: both)` },
    limit: {
      type: "string",
      valueHint: "N",
      description: `How many findings to list (default: ${DEFAULT_CHECK_LIMIT})`,
    },
  },
  run({ kind = "both", limit }, context) {
    const wanted = normaliseWord(kind) === "exfiltration" ? "exfil" : parseWord(kind, CHECKS, "check");
    const options = { limit: parseCount(limit, "--limit") };
    const result = runCheck(findExistingStore(context), wanted, options);
    const next = result.warnings ? context.command("warnings", "list") : context.command("live");
    const warnings = result.warning ? [`${result.warning} Run ${next}`] : [];
    return { value: new JsonText([`${visibleJson(result, 0)}\n`]), warnings };
  },
});

if (import.meta.main) await runTool(check, "check");
