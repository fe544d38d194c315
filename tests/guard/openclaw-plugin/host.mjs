// Stands in for the gateway under real Node: loads a plugin, plays the steps on stdin, and prints the replies.
import { json } from "node:stream/consumers";

const { default: plugin } = await import(process.argv[2]);
const [hooks, tools, warnings, replies] = [new Map(), new Map(), [], []];
plugin.register({
  on: (name, handler) => hooks.set(name, handler),
  registerTool: (tool) => tools.set(tool.name, tool),
  logger: { warn: (message) => warnings.push(message) },
  runtime: { agent: { resolveAgentWorkspaceDir: () => process.env.HOME } },
});
for (const { hook, event, ctx, tool, params } of await json(process.stdin)) {
  replies.push((tool ? await tools.get(tool).execute("call", params) : hooks.get(hook)?.(event, ctx)) ?? null);
}
console.log(JSON.stringify({ tools: [...tools.keys()], replies, warnings }));
