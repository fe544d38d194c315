import { defineCommand, type ParsedArgs } from "citty";
import {
  exportOpenClawPlugin,
  inspectOpenClawPlugin,
  installOpenClawPlugin,
  uninstallOpenClawPlugin,
} from "../src/app/plugin.ts";
import { SEVERITIES, UsageError } from "../src/base/mod.ts";
import { GUARD_MODES, type GuardSettings } from "../src/guard/mod.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";
import {
  pluginExportResult,
  pluginInstallResult,
  pluginStatusResult,
  pluginUninstallResult,
} from "../src/interfaces/cli/views/plugin-results.ts";

const STATE_DIR_ARGS = {
  "state-dir": { type: "string", valueHint: "DIR", description: "OpenClaw's state folder (default: the one in use)" },
} as const;
const GUARD_ARGS = {
  mode: { type: "string", valueHint: "MODE", description: `${GUARD_MODES.join(", ")} (default: the guard's setting)` },
  severity: { type: "string", valueHint: "LEVEL", description: "Apply the mode to calls of this severity and above" },
  "fail-closed": { type: "boolean", description: "Block the call if the guard itself fails" },
} as const;

function parseOverrides(args: ParsedArgs<typeof GUARD_ARGS>): Partial<GuardSettings> {
  return {
    ...(args.mode !== undefined && { mode: parseWord(args.mode, GUARD_MODES, "mode") }),
    ...(args.severity !== undefined && { severity: parseWord(args.severity, SEVERITIES, "severity") }),
    ...(args["fail-closed"] && { failClosed: true }),
  };
}

const install = defineTool({
  description: "Install the plugin into OpenClaw, or replace it",
  args: { ...GUARD_ARGS, ...STATE_DIR_ARGS },
  async run(args, context) {
    const request = { overrides: parseOverrides(args), stateDir: args["state-dir"] };
    return pluginInstallResult(await installOpenClawPlugin(context, request));
  },
});

const exportPlugin = defineTool({
  description: "Write the plugin to a folder, to read it or to install it by hand",
  args: { out: { type: "string", valueHint: "DIR", description: "A new or empty folder (required)" }, ...GUARD_ARGS },
  async run(args, context) {
    if (!args.out) throw new UsageError("Missing --out DIR.");
    const request = { folder: args.out, overrides: parseOverrides(args) };
    return pluginExportResult(await exportOpenClawPlugin(context, request));
  },
});

const status = defineTool({
  description: "Show whether the plugin is installed and up to date, and how its guard is set",
  args: STATE_DIR_ARGS,
  async run(args, context) {
    return pluginStatusResult(await inspectOpenClawPlugin(context, args["state-dir"]), context.view);
  },
});

const uninstall = defineTool({
  description: "Remove the plugin from OpenClaw",
  args: STATE_DIR_ARGS,
  async run(args, context) {
    return pluginUninstallResult(await uninstallOpenClawPlugin(context, args["state-dir"]));
  },
});

export const plugin = defineCommand({
  meta: { description: "Guard OpenClaw's tool calls, and let its agent read the findings" },
  subCommands: { install, export: exportPlugin, status, uninstall },
});

if (import.meta.main) await runTool(plugin, "plugin");
