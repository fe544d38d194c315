import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { listUnreadFiles } from "../../../src/supply-chain/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { openInventoryFixture, project, put } from "./projects.ts";

const newMachine = useMachines();
const TEMPLATE = "jobs:\n{% if ci %}\n  a: [\n";

test("a search names an optional file that is broken and succeeds, and later answers name it too", async () => {
  const machine = newMachine();
  const app = project(join(machine.root, "app"), "flask==1.0");
  const workflow = join(app, ".github/workflows/ci.yml");
  put(workflow, TEMPLATE);
  put(join(app, "Cargo.lock"), "");
  const searched = await machine.run("inventory", app);
  expect(searched.code).toBe(0);
  for (const { stdout } of [searched, await machine.run("inventory", "where", "serde")])
    expect(stdout).toMatch(/Not read: 2 files\n.*Cargo\.lock.*: it is empty\n.*ci\.yml.*not valid YAML/);
  expect((await machine.run("inventory", workflow)).code).toBe(1);
});

test("a file counts as unread until it is read or has gone, on its own asset", async () => {
  using fixture = openInventoryFixture(newMachine());
  const { root, store, take } = fixture;
  const unread = () => listUnreadFiles(store).map(({ locator }) => basename(locator));
  const [app, other] = [project(join(root, "app"), "a==1"), project(join(root, "other"), "a==1")];
  put(join(app, "mix.lock"), "%{}");
  put(join(app, "uv.lock"), "=");
  expect((await take([app])).problems).toHaveLength(1);
  await take([other]);
  expect(unread()).toEqual(["mix.lock", "uv.lock"]);
  put(join(app, "uv.lock"), '[[package]]\nname = "a"\nversion = "1"\nsource = { registry = "x" }\n');
  await take([join(app, "uv.lock")]);
  expect(unread()).toEqual(["mix.lock"]);
  rmSync(join(app, "mix.lock"));
  await take([app]);
  expect(unread()).toEqual([]);

  for (const job of ["one", "two"]) {
    put(join(project(join(root, job), "a==1"), "pom.xml"), "<project/>");
    await take([join(root, job)], { asset: "shop", remote: "example.com/acme/shop" });
    rmSync(join(root, job), { recursive: true });
  }
  await take([app]);
  expect(listUnreadFiles(store)).toMatchObject([{ asset: "shop", locator: join(root, "two/pom.xml") }]);
});
