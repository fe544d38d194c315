import { existsSync } from "node:fs";
import { messageOf } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { RUNTIME_NAMES } from "../../contracts/mod.ts";
import { hookFormatOf } from "../../runtimes/mod.ts";
import { DEFAULT_SETTINGS } from "../mod.ts";
import { hookHost } from "./hook-host.ts";
import { inspectHookSettings } from "./hook-status.ts";
import type { GuardedRuntime, GuardHost, HookFlags, HostContext } from "./host.ts";
import type { GuardInstallation } from "./installations.ts";
import { pluginHost } from "./plugin-host.ts";

export const GUARDED_RUNTIMES = Object.keys(RUNTIME_NAMES) as GuardedRuntime[];

const TIMES_OUT = "A call is refused if the hook cannot start or crashes, but runs if the hook times out";

/** What becomes of a call when the hook fails, in the agents that have no switch for it. */
const WITHOUT_SWITCH: Partial<Record<GuardedRuntime, string>> = {
  "gemini-cli": TIMES_OUT,
  "copilot-cli": TIMES_OUT,
  "qwen-code": TIMES_OUT,
  openclaw: "It runs every call if it does not load the plugin",
};

export function openHost(runtime: GuardedRuntime, context: HostContext): GuardHost {
  const format = hookFormatOf(runtime);
  return format ? hookHost(format, context) : pluginHost(context);
}

/**
 * Why an installed guard would judge no call, by the agent's settings alone. It starts no process, so a monitor can ask
 * often. Of OpenClaw's plugin it tells only whether it is there.
 */
export function findBreakage(runtime: string, installation: GuardInstallation, config: Config): string | undefined {
  const format = hookFormatOf(runtime);
  const gone = `It is gone from ${installation.files.join(", ")}`;
  if (!format) return installation.files.every((path) => existsSync(path)) ? undefined : gone;
  try {
    const { inForce, problems } = inspectHookSettings(
      format,
      { config, cwd: config.home, installation },
      DEFAULT_SETTINGS,
    );
    return inForce ? undefined : (problems[0]?.message ?? gone);
  } catch (error) {
    return messageOf(error);
  }
}

/** Where `--fail-closed` falls short, if it does. */
export function describeFailClosedLimit(runtime: GuardedRuntime, { failClosed }: HookFlags): string | undefined {
  const behaviour = failClosed && WITHOUT_SWITCH[runtime];
  return behaviour ? `${RUNTIME_NAMES[runtime]} has no switch for failing closed. ${behaviour}` : undefined;
}
