import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { applyOverrides, builtInPolicy, loadPolicy } from "../../../src/detection/rules/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { TERRAFORM, writeFiles } from "./data-folder.ts";

const newFolder = useFolders();
const load = (files, options?) => loadPolicy(writeFiles(newFolder(), files), options);
const hashOf = async (files) => (await load(files)).hash;
const builtIn = builtInPolicy();

const SUPPRESSION = `- id: SUP-1
  rule: secret-sent
  effect: send
  target: example.com
  reason: Backup
  until: 2030-01-01
`;

describe("the user's rules", () => {
  test("follow the built-in ones, and need only four fields", async () => {
    expect((await load({})).policy).toEqual(builtIn);
    const { policy } = await load({ "rules/a.YML": TERRAFORM, "rules/.#a.yaml": "[", "rules/notes.txt": "[" });
    expect(policy.rules.slice(builtIn.rules.length)).toMatchObject([{ id: "terraform-destroy", mitre: [], fires: [] }]);
  });

  test("replace a built-in rule with the same ID, in its place", async () => {
    const { policy } = await load({ "rules/a.yaml": TERRAFORM.replace("terraform-destroy", builtIn.rules[0].id) });
    expect(policy.rules).toHaveLength(builtIn.rules.length);
    expect(policy.rules[0].title).toBe("Infrastructure destroyed");
  });

  test.each([
    ["a BOM and CRLF", `\uFEFF${TERRAFORM.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\uFEFF${TERRAFORM}`, "utf16le")],
    ["other letter case", TERRAFORM.replace("HIGH", "High").replace("execute", "EXECUTE").replace("m-d", "m_D")],
    ["comments, order and examples", `# Ours\nfires: terraform destroy\n${TERRAFORM.replace(/(.*\n)(.*\n)/, "$2$1")}`],
    ["a list of one word", TERRAFORM.replace("program: terraform", "program: [terraform]")],
    ["a list under `rules`", `rules:\n  -\n${TERRAFORM.replace(/^(?=.)/gm, "    ")}`],
    ["document separators", `---\n${TERRAFORM}---\n`],
  ])("have the same hash with %s", async (_, text) => {
    expect(await hashOf({ "rules/b.yaml": text })).toBe(await hashOf({ "rules/a.yaml": TERRAFORM }));
  });
});

test("each file of the catalogue can be copied as a start", async () => {
  const folder = join(import.meta.dir, "../../../src/detection/rules/catalogue");
  const files = readdirSync(folder).map((name) => [`rules/${name}`, readFileSync(join(folder, name))]);
  expect((await load(Object.fromEntries(files))).written.filter(({ builtIn }) => builtIn)).toEqual([]);
});

test("every effective change gives another hash", async () => {
  const hashes = await Promise.all(
    [
      {},
      { "rules/a.yaml": TERRAFORM },
      { "rules/a.yaml": TERRAFORM.replace("destroy*", "apply*") },
      { "config.toml": 'trusted_hosts = ["example.com"]' },
      { "config.toml": 'trusted_paths = ["/srv/lab"]' },
      { "config.toml": "[rules.secret-sent]\nenabled = false" },
      { "config.toml": '[rules.secret-sent]\nseverity = "low"' },
      { "suppressions.yaml": SUPPRESSION },
      { "suppressions.yaml": SUPPRESSION.replace("2030", "2031") },
    ].map(hashOf),
  );
  expect(new Set(hashes).size).toBe(hashes.length);
  expect(await hashOf({ "config.toml": "# Nothing\n[rules.secret-sent]\nenabled = true" })).toBe(hashes[0]);
});

test("trusted hosts and paths are spelled as effects spell them", async () => {
  const hosts = ["HTTPS://Files.Example.com:8443/x", "me@b.example.com:/srv", ".example.org.", "10.0.0.*", "::1"];
  const paths = ["/srv/lab/", `${homedir()}/lab`, "$HOME/keys//", "/Users/dev/work"];
  const { policy } = await load({
    "config.toml": `trusted_hosts = ${JSON.stringify(hosts)}\ntrusted_paths = ${JSON.stringify(paths)}`,
  });
  expect(policy.trustedHosts).toEqual(["*.example.org", "10.0.0.*", "[::1]", "b.example.com", "files.example.com"]);
  expect(policy.trustedPaths).toContainValues(["/srv/lab", "~/lab", "~/keys", "~/work"]);
});

test("without suppressions the rules and their overrides stay", async () => {
  const config = 'trusted_hosts = "example.com"\n[rules.terraform_destroy]\ncount = 3\nwithin = "5M"';
  const files = { "rules/a.yaml": TERRAFORM, "config.toml": config, "suppressions.yaml": SUPPRESSION };
  const { policy } = await load(files, { withSuppressions: false });
  expect(policy).toMatchObject({ trustedHosts: [], suppressions: [] });
  expect(policy.rules.at(-1)).toMatchObject({ count: 3, within: "5m" });
});

test("applyOverrides changes and drops rules without touching its input", () => {
  const [first, second, third] = builtIn.rules;
  const overrides = { [first.id]: { enabled: false }, [second.id]: { severity: "INFO" } };
  expect(applyOverrides([first, second, third], overrides)).toEqual([{ ...second, severity: "INFO" }, third]);
  expect(second.severity).not.toBe("INFO");
});

test.each([
  ["rules/a.yaml", TERRAFORM.replace("HIGH", "urgent"), /a\.yaml:3: `severity`/],
  ["rules/a.yaml", TERRAFORM.replace("program", "programme"), /a\.yaml:6: unknown field `programme`/],
  ["rules/a.yaml", TERRAFORM.replace(/title.*\n/, ""), /a\.yaml:1: `title` is missing/],
  ["rules/a.yaml", TERRAFORM.replace('"destroy*"', ""), /a\.yaml:7: `value` is null/],
  [
    "rules/a.yaml",
    `${TERRAFORM}---\n${TERRAFORM}`,
    /a\.yaml:9: the ID terraform-destroy is already used at .*a\.yaml:1$/,
  ],
  ["rules/a.yaml", TERRAFORM + TERRAFORM.replace("destroy", "other"), /a\.yaml:8: /],
  ["rules/a.yaml", `#${" ".repeat(300_000)}`, /a\.yaml: it is larger than 256 KiB/],
  ["rules/a.yaml", TERRAFORM.replace("  program", "\tprogram"), /a\.yaml:6: it is indented with a tab/],
  ["rules/a.yaml", TERRAFORM.replace("title: ", "title:\u00a0"), /a\.yaml:2: it holds a no-break space/],
  ["rules/a.yaml/b", "", /a\.yaml: it is not a regular file/],
  ["config.toml", '\ntrusted_hosts = ["*"]', /config\.toml:2: "\*" would trust hosts/],
  ["config.toml", 'trusted_hosts = ["*example.com"]', /would trust hosts/],
  ["config.toml", 'trusted_hosts = ["example.*"]', /would trust hosts/],
  ["config.toml", 'trusted_hosts = ["10.0.0.0/8"]', /is a range/],
  ["config.toml", 'trusted_hosts = ["a.example.com, b.example.com"]', /is not a host name/],
  ["config.toml", "\n\ntrusted_hosts = [\n  1,\n]", /config\.toml:3: `trusted_hosts` must be a list of strings/],
  ["config.toml", 'trusted_paths = ["*"]', /would trust nearly every file/],
  ["config.toml", 'trusted_paths = ["~/"]', /would trust nearly every file/],
  ["config.toml", 'trusted_paths = ["lab"]', /is relative/],
  ["config.toml", "\n[rules.nonesuch]\nenabled = false", /config\.toml:2: there is no rule "nonesuch"/],
  ["config.toml", '[rules.secret-sent]\nenabled = "no"', /config\.toml:2: `enabled` is "no"/],
  ["config.toml", "[rules.secret-sent]\ntrusted_hosts = []", /config\.toml:2: unknown field `trusted_hosts`/],
  ["config.toml", "[rules.secret-sent]\ncount = 3", /config\.toml:2: a count needs `within`/],
  ["suppressions.yaml", SUPPRESSION.replace("01-01", "02-30"), /suppressions\.yaml:6: `until`/],
  ["suppressions.yaml", SUPPRESSION + SUPPRESSION, /suppressions\.yaml:7: the ID SUP-1 is used twice/],
  ["suppressions.yaml", SUPPRESSION.replace(/ {2}target.*\n/, ""), /suppressions\.yaml:1: `target` is missing/],
])("an error names its file and line (%#: %s)", async (name, text, message) => {
  await expect(load({ [name]: text })).rejects.toThrow(message);
});
