/** What the `siem` commands print. */
import { type DeliveryOverview, noSiemMessage, type SiemPush, type SiemStatus } from "../../../app/siem.ts";
import { counted } from "../../../base/mod.ts";
import type { DeliveryStatus, SiemFormat } from "../../../delivery/mod.ts";
import type { Context } from "../context.ts";
import type { Result } from "../result.ts";

/** `format` is the value of `--format`, if it was given. */
export function siemPushResult(context: Context, push: SiemPush, format: SiemFormat | undefined): Result {
  const { collector, sent, pending, problem, set_aside } = push;
  const errors: string[] = [];
  if (pending > 0) {
    errors.push(`Cannot deliver ${counted(pending, "finding")} to ${collector}: ${problem ?? "push again"}`);
  }
  if (set_aside > 0) {
    const status = context.command("siem", "status", ...formatFlag(format));
    errors.push(`The collector refused ${counted(set_aside, "finding")}, now set aside. See: ${status}`);
  }
  function view(): string[] {
    if (sent > 0) return [`Sent ${counted(sent, "finding")} to ${collector}.`];
    return errors.length > 0 ? [] : [`There is nothing new to send to ${collector}.`];
  }
  return { value: { ...push, error: errors.join("\n") || undefined }, view, errors };
}

export function deliveryOverviewLines(
  context: Context,
  { siem, notifications }: DeliveryOverview,
  format: SiemFormat | undefined,
): string[] {
  const retry = context.command("siem", "push", "--retry", ...formatFlag(format));
  return [
    ...(siem ? siemLines(siem, retry) : [noSiemMessage(context.config)]),
    ...(notifications
      ? ["Notifications", ...deliveryStatusLines(notifications)]
      : ["Notifications are off. To turn them on, set SECOPS_NOTIFY_URL to a webhook's URL"]),
  ];
}

function siemLines(siem: SiemStatus, retryCommand: string): string[] {
  const { collector, format, delivered, set_aside, refusals, truncated } = siem;
  const lines = [`SIEM: ${collector}, as ${format}`, `  delivered      ${delivered}`, ...deliveryStatusLines(siem)];
  if (set_aside === 0) return lines;
  return [
    ...lines,
    `  set aside      ${set_aside}, refused by the collector. They are sent again when they change, or with: ${retryCommand}`,
    ...refusals.map(({ id, reason }) => `    ${id}  ${reason}`),
    ...(truncated ? [`    and ${set_aside - refusals.length} more`] : []),
  ];
}

function deliveryStatusLines({ pending, last_delivery, problem, retry_at }: DeliveryStatus): string[] {
  return [
    `  waiting        ${pending}`,
    `  last delivery  ${last_delivery ?? "never"}`,
    ...(problem ? [`  last failure   ${problem}`, `  next attempt   after ${retry_at}`] : []),
  ];
}

/** Each format has its own queue, so a suggested command must repeat the flag. */
function formatFlag(format: SiemFormat | undefined): string[] {
  return format ? ["--format", format] : [];
}
