import type { CheckResult, Diagnosis } from "../../../app/doctor/mod.ts";
import { counted, visible } from "../../../base/mod.ts";
import { pad, paint, type Screen, wrapIndented } from "../terminal/mod.ts";
import { section } from "./parts.ts";

const STYLES = { ok: "dim", warning: "warning", problem: "error" } as const;

function checkLines({ check, state, message, fix }: CheckResult, screen: Screen): string[] {
  const prefix = `  ${pad(paint(screen, STYLES[state], state), 9)}${pad(check, 12)}`;
  const fixPrefix = `${" ".repeat(Bun.stringWidth(prefix))}→ `;
  return [
    ...wrapIndented(screen, prefix, visible(message)),
    ...(fix ? wrapIndented(screen, fixPrefix, visible(fix), "command") : []),
  ];
}

export function diagnosisLines({ version, platform, data_dir, settings, checks }: Diagnosis, screen: Screen): string[] {
  const width = Math.max(0, ...settings.map(({ name }) => name.length + 2));
  const settingLines = settings.map(
    ({ name, value, from }) => `  ${pad(name, width)}${visible(value)}  ${paint(screen, "dim", from)}`,
  );
  const total = (state: CheckResult["state"]): number => checks.filter((result) => result.state === state).length;
  const warnings = total("warning") > 0 ? `, ${counted(total("warning"), "warning")}` : "";
  return [
    `secops ${version} on ${platform}, with its data in ${visible(data_dir)}`,
    ...section(screen, "Settings", settingLines),
    ...section(
      screen,
      "Checks",
      checks.flatMap((result) => checkLines(result, screen)),
    ),
    "",
    `${total("problem") > 0 ? counted(total("problem"), "problem") : "No problems"}${warnings}.`,
  ];
}
