/** The agents' MCP servers and plugins: which package each is, which machine has it, and which sessions called it. */

export { countNewCalls } from "./count-calls.ts";
export { recordServers } from "./record-servers.ts";
export { findPluginPackage, findServerPackage, type ServerPackage } from "./server-package.ts";
