/** The module that OpenClaw loads. It runs in the gateway's Node process, so nothing that it imports may use Bun. */
import { type HookApi, registerGuard } from "./hooks.ts";
import type { Installation } from "./installation.ts";
import { createTools, type Tool } from "./tools.ts";

/** Declared in the first line of the written module. */
declare const SECOPS_INSTALLATION: Installation;

export default {
  id: "secops",
  name: "secops",
  register(api: HookApi & { registerTool(tool: Tool): void }): void {
    registerGuard(api, SECOPS_INSTALLATION);
    for (const tool of createTools(SECOPS_INSTALLATION)) api.registerTool(tool);
  },
};
