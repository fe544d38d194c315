/** The OpenClaw plugin: the guard inside the gateway, the agent's read-only tools, and installing it. */

export { writePlugin } from "./folder.ts";
export { installPlugin, pluginStatus, uninstallPlugin } from "./install.ts";
export { CONSENTS } from "./openclaw.ts";
