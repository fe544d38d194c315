import { existsSync } from "node:fs";
import { CHECK_LIMIT, runCheck } from "../src/app/check.ts";
import { foldWord, visibleJson } from "../src/base/mod.ts";
import { CHECKS } from "../src/contracts/mod.ts";
import { defineTool, parseCount, parseWord, runTool } from "../src/interfaces/cli/mod.ts";

export const check = defineTool({
  description: "Say in one line of JSON whether any open finding shows malware or exfiltration",
  args: {
    kind: { type: "positional", required: false, description: `${CHECKS.join(", ")} (default: both)` },
    limit: { type: "string", valueHint: "N", description: `How many findings to list (default: ${CHECK_LIMIT})` },
  },
  run({ kind = "both", limit }, context) {
    const wanted = foldWord(kind) === "exfiltration" ? "exfil" : parseWord(kind, CHECKS, "check");
    const options = { limit: parseCount(limit, "--limit") };
    const result = runCheck(existsSync(context.config.dbPath) ? context.store : undefined, wanted, options);
    if (result.warning) context.log.warn(`${result.warning} Run ${context.command("live")}`);
    context.out.lines([visibleJson(result, 0)]);
  },
});

if (import.meta.main) await runTool(check, "check");
