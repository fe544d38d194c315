import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { TERRAFORM, writeFiles } from "../detection/rules/data-folder.ts";
import { useMachines } from "../e2e/harness.ts";

const newMachine = useMachines();

test("list and show give each rule as it is in force, and need no store", async () => {
  const machine = newMachine();
  const config = '[rules.secret-sent]\nenabled = false\n[rules.terraform-destroy]\nseverity = "low"';
  writeFiles(machine.data, { "rules/a.yaml": TERRAFORM, "config.toml": config });
  const list = await machine.output("rules", "list");
  expect(list).toMatch(/off +secret-sent/);
  expect(list).toMatch(/a\.yaml\n +LOW +terraform-destroy +Infrastructure destroyed \(adjusted\)/);
  expect(await machine.json("rules", "show", "Terraform_D")).toMatchObject({ severity: "LOW", built_in: false });
  expect(await machine.output("rules", "show", "terraform-destroy")).toContain("program: terraform, value: destroy*");
  expect((await machine.run("rules", "show", "terafform-destroy")).stderr).toContain("Did you mean terraform-destroy?");
  expect((await machine.run("rules", "show", "secret")).stderr).toContain('which rule "secret" means: secret-sent, ');
  expect(await machine.output("rules", "suppressions")).toBe("There are no suppressions.\n");
  expect(existsSync(join(machine.data, "secops.db"))).toBe(false);
});

test("test fails on a misspelt class, and shows the classes that there are", async () => {
  const machine = newMachine();
  const rule = "id: mine\ntitle: Mine\nseverity: low\nwhen: { class: credentail-store }\nfires: cat ~/.netrc\n";
  writeFiles(machine.root, { "wrong.yaml": rule, "right.yaml": rule.replace("tail", "tial") });
  const { code, stdout } = await machine.run("rules", "test", join(machine.root, "wrong.yaml"));
  expect(code).toBe(1);
  expect(stdout).toMatch(/mine should fire on\n {2}cat ~\/\.netrc\n.*credential-store/s);
  expect(await machine.json("rules", "test", join(machine.root, "right.yaml"))).toMatchObject({
    examples: 1,
    failures: [],
  });
});

test("test says when a rule has nothing to try", async () => {
  const machine = newMachine();
  writeFiles(machine.data, { "rules/a.yaml": TERRAFORM });
  const { code, stderr } = await machine.run("rules", "test", "terraform-destroy");
  expect([code, stderr]).toEqual([0, expect.stringContaining("terraform-destroy has no example")]);
});

test.each([["live"], ["explain", "ls"], ["rules", "list"]])(
  "a broken rule stops %s, naming its line",
  async (...words) => {
    const machine = newMachine();
    writeFiles(machine.data, { "rules/a.yaml": TERRAFORM.replace("HIGH", "urgent") });
    expect(await machine.run(...words)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("a.yaml:3: `severity`"),
    });
  },
);
