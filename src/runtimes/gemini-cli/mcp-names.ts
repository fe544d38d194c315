import { isMcpToolName, mcpToolName, toMcpToolName } from "../shared/tools/mcp-name.ts";

const DISPLAY_NAME = /^(.{1,200}) \((.{1,200}) MCP Server\)$/;
const PREFIXED = /^mcp_([^_]+)_(.+)$/;
const QUALIFIED = /^([^_].*?)__([^_][\s\S]*)/;

/**
 * Gives an MCP tool's name as `mcp__<server>__<tool>`, and any other as it is. Releases have called one `tool`,
 * `server__tool` and `mcp_server_tool`. Only the display name shows where a server's name with an underscore ends.
 */
export function normaliseToolName(name: string, displayName?: unknown): string {
  const [, tool = "", server] = DISPLAY_NAME.exec(typeof displayName === "string" ? displayName : "") ?? [];
  if (server !== undefined) return mcpToolName(server.replace(/_{2,}/g, "_"), tool);
  return isMcpToolName(name) ? name : toMcpToolName(name, PREFIXED.test(name) ? PREFIXED : QUALIFIED);
}
