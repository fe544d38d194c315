import { Database } from "bun:sqlite";
import { beforeAll } from "bun:test";
import { join } from "node:path";
import { bridgeSetting, conformanceSuite, type Target } from "./conformance/mod.ts";
import { configure, TOKENS, useServers } from "./local/serving.ts";

const { newMachine, serve } = useServers();
let target: Target;

beforeAll(async () => {
  const machine = configure(newMachine(), {
    SECOPS_RATE_LIMIT: "0",
    SECOPS_BRIDGE_TOKEN: bridgeSetting(TOKENS.bridge),
  });
  const [core, twin, neighbour] = await Promise.all([
    serve(machine),
    serve(machine),
    serve(machine, { SECOPS_WORKSPACE: "theirs" }),
  ]);
  target = {
    url: core.url,
    workspace: "default",
    tokens: TOKENS,
    twinUrl: twin.url,
    neighbour: { url: neighbour.url, workspace: "theirs", tokens: TOKENS },
    async blockWrites() {
      const writer = new Database(join(machine.data, "secops.db"));
      writer.run("PRAGMA busy_timeout = 60000");
      writer.run("BEGIN IMMEDIATE");
      return writer;
    },
  };
});

conformanceSuite(() => target);
