/** What the `plugin` commands print. */
import type { ExportedPlugin, InspectedPlugin, InstalledPlugin } from "../../../app/plugin.ts";
import { visible } from "../../../base/mod.ts";
import type { GuardSettings } from "../../../guard/mod.ts";
import { CONSENT_FLAGS } from "../../../guard/openclaw-plugin/mod.ts";
import type { Result } from "../result.ts";
import { EXIT } from "../run.ts";
import { guardSettingsLine } from "./guard-views.ts";
import type { ViewOptions } from "./parts.ts";

const RESTART = "openclaw gateway restart";

export function pluginInstallResult({ installed, path, guard }: InstalledPlugin): Result {
  const lines = installed
    ? [`Installed the plugin in ${path}.`, guardSettingsLine(guard), `To make sure that it is loaded, run: ${RESTART}`]
    : [`Not installed, since openclaw is not on the PATH. The plugin is in ${path}. Run:`, ...manualInstallLines(path)];
  return toResult({ installed, path, guard: toGuardJson(guard) }, lines, installed);
}

export function pluginExportResult({ path, guard }: ExportedPlugin): Result {
  const lines = [
    `Wrote the plugin to ${path}.`,
    guardSettingsLine(guard),
    "To install it:",
    ...manualInstallLines(path),
  ];
  return toResult({ path, guard: toGuardJson(guard) }, lines);
}

export function pluginStatusResult(plugin: InspectedPlugin, { command }: ViewOptions): Result {
  const { state, path, guard } = plugin;
  const install = command("plugin", "install");
  const lines = {
    absent: [`There is no plugin in ${path}. Run ${install}`],
    current: [`The plugin in ${path} is up to date.`],
    different: [
      `The plugin in ${path} was edited, or is for another installation of secops or another data folder. Run ${install}`,
    ],
  }[state];
  if (plugin.isPolicyUnreadable) lines.push(`Its guard cannot read its policy file. Run ${command("guard", "export")}`);
  const isWorking = state === "current" && guard !== undefined;
  if (isWorking) lines.push(guardSettingsLine(guard));
  return toResult({ state, path, guard: guard ? toGuardJson(guard) : null }, lines, isWorking);
}

export function pluginUninstallResult({ removed, path }: { removed: boolean; path: string }): Result {
  const line = removed
    ? `Removed the plugin from ${path}. To make sure that it is unloaded, run: ${RESTART}`
    : `There is no plugin in ${path}.`;
  return toResult({ removed, path }, [line]);
}

function manualInstallLines(folder: string): string[] {
  return [
    `  openclaw plugins install ${Bun.$.escape(folder)} ${CONSENT_FLAGS.join(" ")}`,
    "If your release of OpenClaw rejects one of these flags, leave it out. Then restart the gateway.",
  ];
}

function toGuardJson({ mode, severity, failClosed }: GuardSettings): object {
  return { mode, severity, fail_closed: failClosed };
}

function toResult(value: object, lines: string[], isSuccess = true): Result {
  return { value, view: () => lines.map(visible), exit: isSuccess ? EXIT.done : EXIT.failed };
}
