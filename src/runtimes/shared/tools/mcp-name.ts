/** Every runtime's MCP tools are stored as `mcp__<server>__<tool>`, whatever the runtime calls them. */
const PREFIX = "mcp__";
const PARTS = /^mcp__(.+?)(?:__(.*)|$)/s;

export function mcpToolName(server: string, tool: string): string {
  return `${PREFIX}${server}__${tool}`;
}

export function isMcpToolName(name: string): boolean {
  return name.startsWith(PREFIX);
}

/** Any other tool has no server, and keeps its name. */
export function splitMcpToolName(whole: string): { server: string | undefined; name: string } {
  const [, server, name = whole] = PARTS.exec(whole) ?? [];
  return { server, name };
}

/** For a name that a runtime joins in its own way. `pattern` captures the server and the tool, or the name is kept. */
export function toMcpToolName(name: string, pattern: RegExp): string {
  const [, server, tool] = pattern.exec(name) ?? [];
  return server === undefined || tool === undefined ? name : mcpToolName(server, tool);
}
