import { defineCommand } from "citty";
import { isLoopbackName } from "../src/base/http/mod.ts";
import { counted, SecopsError } from "../src/base/mod.ts";
import {
  drain,
  notifyChannel,
  SIEM_FORMATS,
  type SiemChannel,
  type Standing,
  siemChannel,
  standingOf,
} from "../src/delivery/mod.ts";
import { type Context, defineTool, EXIT, parseWord, runTool } from "../src/interfaces/cli/mod.ts";

const FORMAT = {
  type: "string",
  valueHint: "FORMAT",
  description: "json or ocsf (default: SECOPS_SIEM_FORMAT, else json)",
} as const;

function channelOf(context: Context, args: { format?: string; retry?: boolean }): SiemChannel | undefined {
  const format = args.format === undefined ? undefined : parseWord(args.format, SIEM_FORMATS, "format");
  return siemChannel(context.requireStore(), context.config, { format, retry: args.retry });
}

function unconfigured({ dataDir }: Context): string {
  return `No SIEM is configured. Set SECOPS_SIEM_URL to the collector's full URL and SECOPS_SIEM_TOKEN to its token, in the environment or in ${dataDir}/secops.env`;
}

function standingLines({ pending, last_delivery, problem, retry_at }: Standing): string[] {
  return [
    `  waiting        ${pending}`,
    `  last delivery  ${last_delivery ?? "never"}`,
    ...(problem ? [`  last failure   ${problem}`, `  next try       after ${retry_at}`] : []),
  ];
}

const push = defineTool({
  description: "Send the findings that are new or changed to a Splunk HTTP Event Collector",
  args: { format: FORMAT, retry: { type: "boolean", description: "Also offer again those that it refused" } },
  async run(args, context) {
    const channel = channelOf(context, args);
    if (!channel) throw new SecopsError(unconfigured(context));
    const { store, out, log } = context;
    const { origin: collector, format } = channel;
    const { protocol, hostname } = new URL(collector);
    if (protocol === "http:" && !isLoopbackName(hostname)) {
      log.warn(`The token and the findings reach ${hostname} unencrypted. Use https in SECOPS_SIEM_URL.`);
    }
    const onWait = (): void => log.info("Another push is running; waiting for it to end");
    const drained = await drain(store, channel, { force: true, onWait });
    const tally = channel.tally();
    const { sent, pending, problem } = drained;
    const errors: string[] = [];
    if (pending > 0) {
      errors.push(`Cannot deliver ${counted(pending, "finding")} to ${collector}: ${problem ?? "push again"}`);
    }
    if (tally.set_aside > 0) {
      const see = context.command("siem", "status", ...(args.format ? ["--format", format] : []));
      errors.push(`The collector refused ${counted(tally.set_aside, "finding")}, now set aside. See: ${see}`);
    }
    const error = errors.join("\n") || undefined;
    if (context.json) out.json({ collector, format, ...drained, ...tally, error });
    else if (sent > 0) out.lines([`Sent ${counted(sent, "finding")} to ${collector}.`]);
    else if (!error) out.lines([`Nothing is new for ${collector}.`]);
    out.flush();
    for (const message of errors) log.error(message);
    return error ? EXIT.failed : EXIT.done;
  },
});

const status = defineTool({
  description: "Show what the SIEM and the notification webhook have had, and what waits",
  args: { format: FORMAT },
  run(args, context) {
    const channel = channelOf(context, args);
    const { store, config, out } = context;
    const webhook = notifyChannel(store, config);
    const notifications = webhook ? standingOf(store, webhook) : null;
    const siem = channel
      ? { collector: channel.origin, format: channel.format, ...standingOf(store, channel), ...channel.tally() }
      : null;
    if (context.json) return out.json({ siem, notifications });
    if (siem) {
      out.lines([`SIEM: ${siem.collector}, as ${siem.format}`, `  delivered      ${siem.delivered}`]);
      out.lines(standingLines(siem));
      if (siem.set_aside > 0) {
        const again = context.command("siem", "push", "--retry", ...(args.format ? ["--format", siem.format] : []));
        out.lines([`  set aside      ${siem.set_aside}, until changed or: ${again}`]);
        out.lines(siem.refusals.map(({ id, reason }) => `    ${id}  ${reason}`));
      }
    } else out.lines([unconfigured(context)]);
    if (notifications) out.lines(["Notifications", ...standingLines(notifications)]);
    else out.lines(["Notifications are off. Set SECOPS_NOTIFY_URL to a webhook"]);
  },
});

export const siem = defineCommand({
  meta: { description: "Push findings to a SIEM, and see what has been delivered" },
  subCommands: { push, status },
});

if (import.meta.main) await runTool(siem, "siem");
