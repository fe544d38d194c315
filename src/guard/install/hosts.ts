import { RUNTIME_NAMES } from "../../contracts/mod.ts";
import { hookFormatOf } from "../../runtimes/mod.ts";
import { hookHost } from "./hook-host.ts";
import type { GuardedRuntime, GuardHost, HookFlags, HostContext } from "./host.ts";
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

/** Where `--fail-closed` falls short, if it does. */
export function describeFailClosedLimit(runtime: GuardedRuntime, { failClosed }: HookFlags): string | undefined {
  const behaviour = failClosed && WITHOUT_SWITCH[runtime];
  return behaviour ? `${RUNTIME_NAMES[runtime]} has no switch for failing closed. ${behaviour}` : undefined;
}
