import { expect, test } from "bun:test";
import { importRecords } from "../../../../../src/supply-chain/mod.ts";
import { useMachines } from "../../../../e2e/harness.ts";
import { createPolicyFixture } from "./fixture.ts";

const newMachine = useMachines();

test.each([
  ["deny_package", "npm:@acme/bad", ["npx @acme/bad", "pnpm add x@npm:@acme/bad", "npm i @acme/bad@2"], ["npm i bad"]],
  [
    "deny_package",
    "pkg:npm/bad@1.2.3",
    ["npm i bad@v1.2.3", "npm i x@npm:bad@1.2.3"],
    ["npm i bad@1.2.4", "npm i bad"],
  ],
  [
    "deny_package",
    "pypi:Bad_Lib==1.0",
    ["pip install bad.lib==1.0.0"],
    ["npm i bad-lib@1.0", "pip install bad-lib==10"],
  ],
  ["deny_package", "go:example.com/a", ["go install example.com/a/cmd@latest"], ["go get example.com/ab"]],
  [
    "deny_host",
    "ioc:domain:bad.example.com",
    ["wget BAD.example.com./x", "ssh -i ~/k.pem me@bad.example.com ls"],
    ["curl example.com"],
  ],
  [
    "deny_host",
    "*.example.com",
    ["curl https://$X.example.com", "dig a.example.com"],
    ["curl a.example.com.example.net"],
  ],
  ["deny_host", "ioc:ip:2001:db8::1", ["curl 'http://[2001:db8:0::1]/'"], ["curl 'http://[2001:db8::2]/'"]],
])("%s %s", async (kind, target, denied, allowed) => {
  using fixture = createPolicyFixture(newMachine());
  const action = await fixture.perform(kind, target);
  const reportedAsDenied = async (): Promise<string[]> => {
    const all = [...denied, ...allowed];
    const reports = await Promise.all(all.map(fixture.reported));
    return all.filter((_, index) => reports[index].some((rule) => rule.startsWith("denied-")));
  };
  expect(await reportedAsDenied()).toEqual(denied);
  await expect(fixture.perform(kind, target)).rejects.toThrow("denied already");
  await fixture.rollback(action);
  expect(await reportedAsDenied()).toEqual([]);
});

test("a scan reports a denied host though it is trusted, and leaves earlier acts alone", async () => {
  using fixture = createPolicyFixture(newMachine());
  fixture.edit({ "config.toml": 'trusted_hosts = ["*.example.com"]' });
  await fixture.scanCommands("curl https://bad.example.com/");
  await fixture.perform("deny_host", "bad.example.com");
  expect(await fixture.scanCommands("ls")).toMatchObject({ new_findings: 0 });
  await fixture.scanCommands("curl https://bad.example.com/");
  expect(fixture.machine.findings()).toMatchObject([
    { title: "Denied host contacted: bad.example.com", severity: "HIGH" },
  ]);
});

test("an advisory stands for the affected versions that are known, under any of its IDs", async () => {
  using fixture = createPolicyFixture(newMachine());
  const affected = (name: string, events: object[], versions: string[] = []) => ({
    package: { ecosystem: "npm", name },
    ranges: [{ type: "SEMVER", events }],
    versions,
  });
  await importRecords(fixture.context.store, [
    {
      id: "GHSA-aaaa-bbbb-cccc",
      aliases: ["CVE-2026-1000"],
      modified: "2026-01-01T00:00:00Z",
      affected: [
        affected("some", [{ introduced: "1.0.0" }, { fixed: "1.2.0" }], ["1.1.0"]),
        affected("whole", [{ introduced: "0" }]),
      ],
    },
  ]);
  await fixture.perform("deny_package", "vulnerability:cve:cve-2026-1000");
  expect((await fixture.load()).policy.deniedPackages.map(({ name, versions }) => [name, versions])).toEqual([
    ["some", ["1.1.0", "1.0.0"]],
    ["whole", undefined],
  ]);
});
