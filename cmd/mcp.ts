import { isatty } from "node:tty";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { serveMcp } from "../src/interfaces/mcp/mod.ts";

export const mcp = defineTool({
  description: "Let an agent read findings and search activity, as an MCP server on stdin and stdout",
  async run(_args, context) {
    const { out, log } = context;
    if (isatty(0))
      log.info("Waiting for MCP messages on stdin. An agent normally starts this command. Ctrl-D ends it.");
    for await (const line of serveMcp(Bun.stdin.stream(), context)) {
      out.lines([line]);
      out.flush();
      if (out.isClosed) break;
    }
    return undefined;
  },
});

if (import.meta.main) await runTool(mcp, "mcp");
