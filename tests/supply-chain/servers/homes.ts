import { appendFileSync } from "node:fs";
import { localOntology } from "../../../src/app/ontology.ts";
import { locateServer } from "../../../src/ontology/mod.ts";
import { machine } from "../../scan/posture/machine.ts";

export function run(line: string): object {
  const [command, ...args] = line.split(" ");
  return { command, args };
}

/** A machine whose Claude Code has these servers. */
export function withServers(servers: object) {
  const made = machine();
  const configure = (mcpServers: object) => made.set(".claude.json", { mcpServers });
  configure(servers);
  return {
    ...made,
    configure,
    /** Adds a call to a session, at the present time unless another is given. */
    use(session: string, server: string, time = Date.now()): void {
      const [id, file] = [crypto.randomUUID(), `.claude/projects/shop/${session}.jsonl`];
      const message = {
        role: "assistant",
        content: [{ type: "tool_use", id, name: `mcp__${server}__list`, input: {} }],
      };
      const where = { sessionId: session, cwd: made.home.at("shop"), timestamp: new Date(time).toISOString() };
      appendFileSync(made.home.at(file), `${JSON.stringify({ type: "assistant", uuid: id, ...where, message })}\n`);
    },
    where: async (name: string) => (await locateServer(localOntology(made), name)).servers,
  };
}
