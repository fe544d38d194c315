import type { Diagnosis, Remark } from "../../../app/doctor/mod.ts";
import type { HealthProbe } from "../../../app/health/mod.ts";
import type { Pruned } from "../../../app/retention/mod.ts";
import { breakdownText, counted, SEVERITIES, visible } from "../../../base/mod.ts";
import { hanging, pad, paint, type Screen } from "../terminal/mod.ts";
import { section } from "./parts.ts";

const STALE_SECONDS = 86_400;
const STYLES = { ok: "dim", warning: "warning", problem: "error" } as const;

/** As a Nagios plugin prints it: the state, the reason, and after a bar the performance data. */
export function healthLine({ state, checks, age_seconds, needs_attention }: HealthProbe): string {
  const reasons = checks.filter((check) => !check.informational && check.state === state).map(({ message }) => message);
  const waiting = breakdownText(needs_attention ?? {});
  const text = [...reasons, ...(waiting ? [`Findings that need attention: ${waiting}.`] : [])].join(" ");
  const data = [
    `age=${age_seconds === null ? "U" : `${age_seconds}s`};${STALE_SECONDS};;0`,
    ...(needs_attention ? SEVERITIES.map((level) => `${level.toLowerCase()}=${needs_attention[level]};;;0`) : []),
  ];
  return `SECOPS ${state.toUpperCase()} - ${visible(text.replace(/[|\n]/g, " "))} | ${data.join(" ")}`;
}

function remarkLines({ check, state, message, fix }: Remark, screen: Screen): string[] {
  const lead = `  ${pad(paint(screen, STYLES[state], state), 9)}${pad(check, 12)}`;
  const under = `${" ".repeat(Bun.stringWidth(lead))}→ `;
  return [...hanging(screen, lead, visible(message)), ...(fix ? hanging(screen, under, visible(fix), "command") : [])];
}

export function diagnosisLines({ version, platform, data_dir, settings, checks }: Diagnosis, screen: Screen): string[] {
  const width = Math.max(0, ...settings.map(({ name }) => name.length + 2));
  const set = settings.map(
    ({ name, value, from }) => `  ${pad(name, width)}${visible(value)}  ${paint(screen, "dim", from)}`,
  );
  const total = (state: Remark["state"]): number => checks.filter((remark) => remark.state === state).length;
  const warnings = total("warning") > 0 ? `, ${counted(total("warning"), "warning")}` : "";
  return [
    `secops ${version} on ${platform}, with its data in ${visible(data_dir)}`,
    ...section(screen, "Settings", set),
    ...section(
      screen,
      "Checks",
      checks.flatMap((remark) => remarkLines(remark, screen)),
    ),
    "",
    `${total("problem") > 0 ? counted(total("problem"), "problem") : "No problems"}${warnings}.`,
  ];
}

export function prunedLines({ dry_run, terms, counted_days, removed, reusable_bytes }: Pruned): string[] {
  const gone = Object.entries(removed).filter(([, count]) => count > 0);
  const kept = Object.entries(terms).map(
    ([kind, days]) => `${kind} ${days === null ? "for ever" : counted(days, "day")}`,
  );
  return [
    gone.length === 0 ? "Nothing is past its term." : dry_run ? "Would remove:" : "Removed:",
    ...gone.map(([kind, count]) => `  ${pad(kind.replace("_", " "), 18)}${count}`),
    `Terms: ${kept.join(", ")}. This store has counted ${counted(counted_days, "day")}.`,
    ...(reusable_bytes > 0 ? [`It has ${counted(reusable_bytes, "byte")} free to reuse.`] : []),
  ];
}
