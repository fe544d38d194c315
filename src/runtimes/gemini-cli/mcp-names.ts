const DISPLAY_NAME = /^(.{1,200}) \((.{1,200}) MCP Server\)$/;
const PREFIXED = /^mcp_([^_]+)_(.+)$/;
const QUALIFIED = /^[^_].*?__[^_]/;

/**
 * Gives an MCP tool's name as `mcp__<server>__<tool>`, and any other as it is. Releases have called one `tool`,
 * `server__tool` and `mcp_server_tool`. Only the display name shows where a server's name with an underscore ends.
 */
export function normaliseToolName(name: string, displayName?: unknown): string {
  const [, tool, server] = DISPLAY_NAME.exec(typeof displayName === "string" ? displayName : "") ?? [];
  if (server !== undefined) return `mcp__${server.replace(/_{2,}/g, "_")}__${tool}`;
  if (PREFIXED.test(name)) return name.replace(PREFIXED, "mcp__$1__$2");
  return QUALIFIED.test(name) && !name.startsWith("mcp__") ? `mcp__${name}` : name;
}
