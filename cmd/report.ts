import { formatOfFile, gatherReport, renderReport, resolvePeriod, saveReport } from "../src/app/report/mod.ts";
import { UsageError, visible } from "../src/base/mod.ts";
import { REPORT_FORMATS } from "../src/contracts/mod.ts";
import { defineTool, parseTimeFlag, parseWord, runTool } from "../src/interfaces/cli/mod.ts";

export const report = defineTool({
  description:
    "Write a report on a period, fit to hand on: activity, findings, blocks, secrets and what was not covered",
  args: {
    since: {
      type: "string",
      valueHint: "TIME",
      description: "From a date, a time, or 24h or 30d ago (default: 7 days before the end)",
    },
    until: { type: "string", valueHint: "TIME", description: "Before a date, a time or an age (default: now)" },
    format: {
      type: "string",
      valueHint: "FORMAT",
      description: "markdown, html or json (default: by the extension of --out, or else markdown)",
    },
    out: { type: "string", valueHint: "FILE", description: "Write it to this file, which only you can read" },
  },
  async run(args, context) {
    if (args.out === "") throw new UsageError("--out is empty.");
    const out = args.out === "-" ? undefined : args.out;
    const format =
      args.format === undefined
        ? (formatOfFile(out ?? "") ?? "markdown")
        : parseWord(args.format, REPORT_FORMATS, "format");
    const now = Date.now();
    const [since, until] = [parseTimeFlag(args.since, "--since", now), parseTimeFlag(args.until, "--until", now)];
    const period = resolvePeriod({ since, until }, now);
    if (!period) throw new UsageError(`--since must be before ${until === undefined ? "now" : "--until"}.`);
    const value = await gatherReport(context, period, now);
    if (out === undefined) return { value, view: () => [renderReport(value, format).trimEnd()] };
    const path = saveReport(renderReport(value, format), out, context.config);
    return { value: { ...value, out: path }, view: () => [`Wrote the report to ${visible(path)}`] };
  },
});

if (import.meta.main) await runTool(report, "report");
