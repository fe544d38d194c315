import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { defineCommand, type ParsedArgs } from "citty";
import { SEVERITIES, UsageError, visible } from "../src/base/mod.ts";
import { GUARD_MODES, type GuardSettings, readGuardPolicy } from "../src/guard/mod.ts";
import {
  CONSENTS,
  installPlugin,
  pluginStatus,
  uninstallPlugin,
  writePlugin,
} from "../src/guard/openclaw-plugin/mod.ts";
import { exportGuardPolicy } from "../src/guard/policy-export/mod.ts";
import { type Context, defineTool, EXIT, parseWord, runTool } from "../src/interfaces/cli/mod.ts";

const PLACE = {
  "state-dir": { type: "string", valueHint: "DIR", description: "OpenClaw's state folder (default: the one in use)" },
} as const;
const GUARD = {
  mode: { type: "string", valueHint: "MODE", description: `${GUARD_MODES.join(", ")} (default: the guard's setting)` },
  severity: { type: "string", valueHint: "LEVEL", description: "The least severity that the mode applies to" },
  "fail-closed": { type: "boolean", description: "Block every call while the guard has a fault" },
} as const;

function overridesOf(args: ParsedArgs<typeof GUARD>): Partial<GuardSettings> {
  return {
    ...(args.mode !== undefined && { mode: parseWord(args.mode, GUARD_MODES, "mode") }),
    ...(args.severity !== undefined && { severity: parseWord(args.severity, SEVERITIES, "severity") }),
    ...(args["fail-closed"] && { failClosed: true }),
  };
}

function guardLine({ mode, severity, failClosed }: GuardSettings): string {
  const does = { observe: "records, and does not stop,", ask: "asks before", block: "blocks" }[mode];
  const onFault = failClosed ? "blocks every call" : "lets calls through";
  return `The guard ${does} calls of severity ${severity} and above. On a fault it ${onFault}.`;
}

function byHand(folder: string): string[] {
  const word = Bun.$.escape(folder);
  return [
    `  openclaw plugins install ${word} ${CONSENTS.join(" ")}`,
    "If that release refuses a flag, leave it out. Then restart the gateway.",
  ];
}

function print({ json, out }: Context, value: object, lines: string[]): void {
  if (json) out.json(value);
  else out.lines(lines.map(visible));
}

const install = defineTool({
  description: "Install the plugin into OpenClaw, or replace it",
  args: { ...GUARD, ...PLACE },
  async run(args, context) {
    const overrides = overridesOf(args);
    const { config } = context;
    const settings = { ...(await exportGuardPolicy(config)).settings, ...overrides };
    const store = existsSync(config.dbPath) ? context.store : undefined;
    const { installed, path } = await installPlugin(config, { overrides, store, stateDir: args["state-dir"] });
    const lines = installed
      ? [`Installed the plugin in ${path}.`, guardLine(settings), "To be sure it is loaded: openclaw gateway restart"]
      : [`Not installed, since openclaw is not on the PATH. The plugin is in ${path}. Run:`, ...byHand(path)];
    print(context, { installed, path, guard: guardJson(settings) }, lines);
    return installed ? EXIT.done : EXIT.failed;
  },
});

const write = defineTool({
  description: "Write the plugin to a folder, to read it or to install it by hand",
  args: { out: { type: "string", valueHint: "DIR", description: "A new or empty folder (required)" }, ...GUARD },
  async run(args, context) {
    if (!args.out) throw new UsageError("Missing --out DIR.");
    const [path, overrides] = [resolve(args.out), overridesOf(args)];
    const settings = { ...(await exportGuardPolicy(context.config)).settings, ...overrides };
    await writePlugin(path, context.config, overrides);
    const lines = [`Wrote the plugin to ${path}.`, guardLine(settings), "To install it:", ...byHand(path)];
    print(context, { path, guard: guardJson(settings) }, lines);
  },
});

const status = defineTool({
  description: "Say whether the plugin is installed and unchanged, and what its guard does",
  args: PLACE,
  async run(args, context) {
    const { state, path, installation } = await pluginStatus(context.config, { stateDir: args["state-dir"] });
    const again = `Run ${context.command("plugin", "install")}`;
    const lines = {
      absent: [`There is no plugin in ${path}. ${again}`],
      current: [`The plugin in ${path} is current.`],
      different: [`The plugin in ${path} was edited, or written by another secops or for other data. ${again}`],
    }[state];
    let settings: GuardSettings | undefined;
    try {
      settings = installation && { ...readGuardPolicy(installation.dataDir).settings, ...installation.overrides };
    } catch {
      lines.push(`Its guard has no policy that it can read. Run ${context.command("guard", "export")}`);
    }
    if (settings && state === "current") lines.push(guardLine(settings));
    print(context, { state, path, guard: settings ? guardJson(settings) : null }, lines);
    return state === "current" && settings ? EXIT.done : EXIT.failed;
  },
});

const uninstall = defineTool({
  description: "Remove the plugin from OpenClaw",
  args: PLACE,
  async run(args, context) {
    const { removed, path } = await uninstallPlugin(context.config, { stateDir: args["state-dir"] });
    const done = `Removed the plugin from ${path}. To be sure it is unloaded: openclaw gateway restart`;
    print(context, { removed, path }, [removed ? done : `There is no plugin in ${path}.`]);
  },
});

function guardJson({ mode, severity, failClosed }: GuardSettings): object {
  return { mode, severity, fail_closed: failClosed };
}

export const plugin = defineCommand({
  meta: { description: "Guard OpenClaw's tool calls, and let its agent read the findings" },
  subCommands: { install, export: write, status, uninstall },
});

if (import.meta.main) await runTool(plugin, "plugin");
