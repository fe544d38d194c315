import { expect, test } from "bun:test";
import wrangler from "../../../wrangler.toml";
import { Receiver } from "../../delivery/receiver.ts";
import { runSql, SETTINGS, useEdges } from "./edges.ts";

const { launch } = useEdges();

test("a silent runner is reported once for each silence, again after a failure, and a fleet as one digest", async () => {
  using hook = new Receiver();
  const logged: string[] = [];
  const settings = { ...SETTINGS, SECOPS_NOTIFY_URL: `${hook.origin}/private-path` };
  const edge = await launch({ settings, log: (message) => logged.push(message) });
  const tick = (): Promise<void> => edge.scheduled(wrangler.triggers.crons[0]);
  const setLastHeartbeat = (minutesAgo: number, ...names: string[]): Promise<void> =>
    runSql(
      edge.sql,
      `REPLACE INTO control_runners (workspace, name, heard_at)
       SELECT 'default', value, ${Date.now() - minutesAgo * 60_000} FROM json_each('${JSON.stringify(names)}')`,
    );
  const notified = (): string[] => hook.bodies<{ runners: string[] }>().map(({ runners }) => runners.join());

  await runSql(edge.sql, "INSERT INTO receipts VALUES ('default', 'left for the hourly run', 0, '{}')");
  await setLastHeartbeat(14, "well");
  await setLastHeartbeat(20, "@here", "b");
  hook.queuedResponders.push(hook.defaultResponder, () => new Response("", { status: 500 }));
  await tick();
  await Promise.all([tick(), tick()]);
  await tick();
  expect(notified()).toEqual(["@here", "b", "b"]);
  expect(hook.bodies()[0]).toMatchObject({ text: expect.stringContaining("runner ＠here has been silent since") });
  expect(await edge.sql.query("SELECT 1 FROM receipts")).toHaveLength(1);

  await setLastHeartbeat(16, "b");
  await tick();
  await setLastHeartbeat(30, ...Array.from({ length: 1000 }, (_, n) => `m${n}`));
  await tick();
  await edge.scheduled();
  expect(hook.bodies().slice(3)).toMatchObject([{ runners: ["b"] }, { type: "runner_silent", total: 1000 }]);

  await setLastHeartbeat(17, "b");
  hook.queuedResponders.push(() => new Response("", { status: 429, headers: { "retry-after": "600" } }));
  await tick();
  await tick();
  expect(hook.requests).toHaveLength(6);
  expect(logged.join()).toContain("Cannot notify of a silent runner: HTTP 500");
  expect(logged.join()).not.toContain("private-path");
});
