import { expect, test } from "bun:test";
import { openStore } from "../../../db/mod.ts";
import { writeDemo } from "../../../src/app/evaluation/mod.ts";
import { listAudit } from "../../../src/audit/mod.ts";
import type { Command } from "../../../src/contracts/mod.ts";
import { clientFor } from "../../interfaces/http/conformance/target.ts";
import { configure, TOKENS, useServers } from "../../interfaces/http/local/serving.ts";

const { newMachine, serve } = useServers();

test("commands are queued and canceled here or through a server, and the trail says by whom", async () => {
  const core = configure(newMachine());
  writeDemo(core.state, new Date());
  await core.scan();
  const finding = core.findings()[0]?.id ?? "";
  const { url } = await serve(core);
  const laptop = configure(newMachine(), { SECOPS_EDGE_URL: url });

  const triage = [
    "commands",
    "queue",
    "triage",
    "--finding",
    finding.slice(0, 12),
    "--note",
    "seen\x1b[2J",
    "--key",
    "k",
  ];
  const queued = await laptop.json<Command>(...triage, "--edge");
  expect(queued).toMatchObject({ runner: null, queued_by: "dana", payload: { finding }, coordinator: url });
  expect(await core.json(...triage)).toMatchObject({ id: queued.id });
  const local = await laptop.run("commands", "list");
  expect(local).toMatchObject({
    stdout: expect.stringContaining(`0 commands at ${laptop.data}`),
    stderr: expect.stringContaining("--edge"),
  });

  expect(await core.output("commands", "cancel", queued.id.slice(0, 10))).toContain("triage  canceled");
  const listed = await laptop.output("commands", "list", "--state", "Canceled", "--url", url);
  expect(listed).toContain(queued.id);
  expect(listed).not.toContain("\x1b");
  expect(await core.run("commands", "queue", "run-cycle", "--note", "x")).toMatchObject({ code: 2 });

  await core.output("commands", "queue", "backfill", "--runner", "old");
  expect(await laptop.output("commands", "rename", "old", "new", "--edge")).toContain("0 entities and 1 open command.");

  expect(await laptop.run("commands", "retire", "new", "--edge")).toMatchObject({
    stderr: expect.stringContaining("No machine named new"),
  });
  for (const asset of ["asset:edge:one", "asset:edge:two"])
    await clientFor({ url, workspace: "default", tokens: TOKENS }).heartbeat({ runner: "new", asset });
  expect(await laptop.output("commands", "acknowledge", "new", "--reason", "New disk", "--edge")).toContain(
    ": reinstalled.",
  );
  const status = await core.output("commands", "status");
  expect(status).toMatch(/Acknowledged\n.*reinstall.*\n +dana, .*: New disk/);
  expect(status).not.toContain("Needs attention");
  expect(await laptop.output("commands", "retire", "new", "--edge")).toContain("canceled 1 open command");

  using store = openStore(`${core.data}/secops.db`);
  expect([...listAudit(store, { subject: queued.id })]).toMatchObject([
    { action: "command.queued", actor: "dana" },
    { action: "command.canceled" },
  ]);
  expect([...listAudit(store, { subject: "old" })]).toMatchObject([{ action: "runner.renamed", actor: "dana" }]);
  expect([...listAudit(store, { subject: "new" })]).toMatchObject([
    { action: "runner.acknowledged", actor: "dana", detail: { notices: "reinstalled", reason: "New disk" } },
    { action: "runner.retired", actor: "dana" },
  ]);
});
