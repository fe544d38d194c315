import { type HealthProbe, MAX_REPORT_AGE_HOURS } from "../../../app/health/mod.ts";
import { formatBreakdown, SEVERITIES, visible } from "../../../base/mod.ts";

const STALE_SECONDS = MAX_REPORT_AGE_HOURS * 3600;

/** One line in the format of a Nagios plugin: the state, the reason, and then `|` and the performance data. */
export function healthLine({ state, checks, age_seconds, needs_attention }: HealthProbe): string {
  const reasons = checks.filter((check) => !check.informational && check.state === state).map(({ message }) => message);
  const breakdown = formatBreakdown(needs_attention ?? {});
  const text = [...reasons, ...(breakdown ? [`Findings that need attention: ${breakdown}.`] : [])].join(" ");
  const data = [
    `age=${age_seconds === null ? "U" : `${age_seconds}s`};${STALE_SECONDS};;0`,
    ...(needs_attention ? SEVERITIES.map((level) => `${level.toLowerCase()}=${needs_attention[level]};;;0`) : []),
  ];
  return `SECOPS ${state.toUpperCase()} - ${visible(text.replace(/[|\n]/g, " "))} | ${data.join(" ")}`;
}
