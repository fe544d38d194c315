/** The OpenClaw plugin: the guard inside the gateway, the agent's read-only tools, and installing it. */

export { grantPromptAccess, installPlugin, pluginStatus, uninstallPlugin } from "./install.ts";
export { CONSENT_FLAGS } from "./openclaw-cli.ts";
export { ownCommand } from "./own-command.ts";
export { writePlugin } from "./plugin-files.ts";
