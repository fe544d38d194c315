import { expect, test } from "bun:test";
import { join } from "node:path";
import { listAudit } from "../../../src/audit/mod.ts";
import type { Asset, Installed } from "../../../src/contracts/mod.ts";
import { startServer } from "../../../src/interfaces/http/local/mod.ts";
import { importAdvisories, listWorstFindings, matchPackages } from "../../../src/supply-chain/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { configure, TOKENS } from "../../interfaces/http/local/serving.ts";
import { advisory, lock, publish } from "../matching/fixtures.ts";
import { openInventoryFixture, project, put } from "./projects.ts";

const newMachine = useMachines();

test("assets are listed, paged and changed over HTTP", async () => {
  using fixture = openInventoryFixture(configure(newMachine()));
  await fixture.take([project(join(fixture.root, "app"), "a==1.0 b==1.0 c")], { asset: "web-1" });
  const path = join(fixture.root, "MAL-2026-1.json");
  const affected = [{ package: { ecosystem: "PyPI", name: "a" }, versions: ["1.0"] }];
  put(path, JSON.stringify({ id: "MAL-2026-1", modified: "2026-01-01T00:00:00Z", affected }));
  await importAdvisories(fixture.store, [path]);
  await matchPackages(fixture.store);
  const server = await startServer(fixture.store, fixture.config, { host: "127.0.0.1", port: 0, warn: () => {} });
  await using _ = { [Symbol.asyncDispose]: server.stop };

  function call(path: string, body?: object, token = body ? TOKENS.operator : TOKENS.read): Promise<Response> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const method = body ? "PATCH" : "GET";
    return fetch(`${server.url}/api/v1/assets${path}`, { method, headers, body: JSON.stringify(body) });
  }
  const read = async <T>(path: string): Promise<T> => (await (await call(path)).json()) as T;

  const changed = await call("/web-1", { owner: " Ana  Lima ", exposure: "Internet" });
  expect(await changed.json()).toMatchObject({ owner: "Ana Lima", exposure: "internet", team: null });
  expect(await fixture.reached("pkgver:pypi:a@1.0", "owner")).toEqual(["Ana Lima"]);
  expect([...listAudit(fixture.store, { subject: "asset:svc:web-1" })]).toMatchObject([
    { action: "asset.owner", actor: expect.stringContaining("dana"), detail: { from: null, to: "Ana Lima" } },
    { action: "asset.exposure" },
  ]);
  expect((await read<{ items: Asset[] }>("")).items).toMatchObject([
    { this_machine: true, packages: 0, open_findings: { CRITICAL: 0 } },
    { name: "web-1", packages: 3, open_findings: { CRITICAL: 1 } },
  ]);

  const { items, next_cursor } = await read<{ items: Asset[]; next_cursor: string }>("?limit=1");
  expect(items).toMatchObject([{ this_machine: true }]);
  expect(await read(`?limit=1&cursor=${next_cursor}`)).toMatchObject({ items: [{ name: "web-1" }], next_cursor: null });

  type View = { installed: Installed[]; next_cursor: string | null };
  const first = await read<View>("/asset%3Asvc%3Aweb-1?limit=2");
  expect(first.installed.map(({ name }) => name)).toEqual(["a", "b"]);
  expect(await read<View>(`/web?cursor=${first.next_cursor}`)).toMatchObject({
    installed: [{ name: "c", version: null }],
    next_cursor: null,
  });

  expect(await read("/web-1?search=PyPI:B@1")).toMatchObject({
    installed: [{ name: "b" }],
    findings: [{ severity: "CRITICAL", id: expect.stringMatching(/^OCF-/) }],
  });
  expect(await read("/web-1?search=%25")).toMatchObject({ installed: [] });

  const bodies = [{}, { owner: "/home/ana" }, { owner: "" }, { criticality: "very" }, { name: "x" }];
  for (const body of bodies) expect((await call("/web-1", body)).status).toBe(422);
  expect((await call("/absent", { team: "Shop" })).status).toBe(404);
  expect((await call("/web-1", { team: "Shop" }, TOKENS.read)).status).toBe(403);
});

test("an asset lists its ten worst findings, and says when more are open", async () => {
  using fixture = openInventoryFixture(newMachine());
  const { store } = fixture;
  const names = Array.from({ length: 11 }, (_, n) => `pad${n}`);
  const pins = names.map((name) => `${name}@1.0.0`);
  await publish(store, ...names.map((name, n) => advisory(`OSV-2021-${n}`, name)));
  await lock(store, "shop", pins.slice(1), "web-1");
  expect(listWorstFindings(store, "asset:svc:web-1")).not.toHaveProperty("findings_truncated");
  await lock(store, "shop", pins, "web-1");
  expect(listWorstFindings(store, "asset:svc:web-1")).toMatchObject({
    findings: Array(10).fill({}),
    findings_truncated: true,
  });
});

test("the command line imports the readable files, and fails for the rest", async () => {
  const machine = newMachine();
  const app = project(join(machine.root, "app"), "flask==1.0");
  put(join(app, "package-lock.json"), "{");
  const artifact = join(machine.root, "app.tar");
  put(artifact, "abc");
  const job = ["--build", "7", "--artifact", artifact, "--asset", "web-1", "--repository", "example.com/acme/shop"];
  const { code, stdout, stderr } = await machine.run("inventory", app, ...job);
  expect(code).toBe(1);
  expect(stdout).toContain("Build 7 produced ba7816bf8f01, deployed to web-1");
  expect(stderr).toContain(`Cannot read ${join(app, "package-lock.json")}: `);
  await machine.output("assets", "set", "web-1", "--owner", "Ana", "--criticality", "HIGH");
  expect(await machine.output("inventory", "where", "flask")).toMatch(
    /pypi:flask@1\.0 +web-1[\s\S]*web-1 +Ana +- +high/,
  );
  expect(stdout).toContain("1 package entry in 1 manifest");
  expect(await machine.output("assets")).toMatch(/DISTINCT VERSIONS[\s\S]*web-1 +Ana/);
  expect((await machine.run("assets", "lst")).code).toBe(2);
  expect((await machine.run("inventory", app, "--build", "7")).code).toBe(2);
});
