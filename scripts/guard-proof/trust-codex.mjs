/** Trusts the secops hooks through Codex's app server, as its /hooks screen does: `node trust-codex.mjs CODEX`. */
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const codex = spawn(process.argv[2], ["app-server"], { stdio: ["pipe", "pipe", "inherit"] });
const lines = createInterface({ input: codex.stdout })[Symbol.asyncIterator]();
const send = (message) => codex.stdin.write(`${JSON.stringify(message)}\n`);

async function request(method, params) {
  send({ id: method, method, params });
  for (let line = await lines.next(); !line.done; line = await lines.next()) {
    const { id, result, error } = JSON.parse(line.value);
    if (id !== method) continue;
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  throw new Error(`Codex ended without answering ${method}`);
}

await request("initialize", { clientInfo: { name: "guard-proof", version: "1" } });
send({ method: "initialized" });
const { data } = await request("hooks/list", {});
const ours = data[0].hooks.filter(({ command }) => command.includes("secops"));
const value = Object.fromEntries(ours.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
await request("config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] });
codex.stdin.end();
