import { defineCommand } from "citty";
import { pushToSiem, readDeliveryOverview } from "../src/app/siem.ts";
import { SIEM_FORMATS, type SiemFormat } from "../src/delivery/mod.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";
import { deliveryOverviewLines, siemPushResult } from "../src/interfaces/cli/views/siem-results.ts";

const FORMAT = {
  type: "string",
  valueHint: "FORMAT",
  description: "json or ocsf (default: SECOPS_SIEM_FORMAT, or json if that is not set)",
} as const;

function parseFormat(typed: string | undefined): SiemFormat | undefined {
  return typed === undefined ? undefined : parseWord(typed, SIEM_FORMATS, "format");
}

const push = defineTool({
  description: "Send new and changed findings to a Splunk HTTP Event Collector",
  args: {
    format: FORMAT,
    retry: { type: "boolean", description: "Also resend the findings that the collector refused earlier" },
  },
  async run(args, context) {
    const format = parseFormat(args.format);
    context.requireStore();
    const onWait = (): void => context.log.info("Another push is running; waiting for it to end");
    return siemPushResult(context, await pushToSiem(context, { format, retry: args.retry, onWait }), format);
  },
});

const status = defineTool({
  description: "Show what has been delivered to the SIEM and the notification webhook, and what is waiting",
  args: { format: FORMAT },
  run(args, context) {
    const format = parseFormat(args.format);
    context.requireStore();
    const overview = readDeliveryOverview(context, format);
    return { value: overview, view: () => deliveryOverviewLines(context, overview, format) };
  },
});

export const siem = defineCommand({
  meta: { description: "Push findings to a SIEM, and see what has been delivered" },
  subCommands: { push, status },
});

if (import.meta.main) await runTool(siem, "siem");
