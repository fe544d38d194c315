import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { handleHookEvent } from "../../src/guard/hook/hook.ts";
import { currentPolicy, exportGuardPolicy, isGuardPolicyCurrent } from "../../src/guard/policy-export/mod.ts";
import { readGuardPolicy } from "../../src/guard/policy-file.ts";
import { activateLaidOutPolicy, layOutPolicy } from "../../src/guard/policy-layout.ts";
import { useFolders } from "../db/scratch.ts";
import { testConfig } from "./setup.ts";

const newFolder = useFolders();
const since = "2020-01-01T00:00:00Z";
const OWN = [
  { ecosystem: "npm", name: "Bad-Pad", since },
  { ecosystem: "pypi", name: "Bad_Lib.x", versions: ["1.0"], since },
  { ecosystem: "npm", name: 'odd\n]"name', since },
  { ecosystem: "npm", name: "later", since: "2999-01-01T00:00:00Z" },
];
const MALICIOUS = [
  { ecosystem: "npm", name: "twice", versions: ["1.0.0"], since },
  { ecosystem: "golang", name: "example.com/bad", since },
  { ecosystem: "npm", name: "twice", versions: ["2.0.0"], since },
];
const DENIED = [
  "npm i bad-pad",
  "pip install BAD-lib_x==1.0.0",
  "npm i twice@1.0.0",
  "npm i twice@2.0.0",
  "go install example.com/bad/cmd/x@latest",
  // Each folder above a command may be the module, so this takes enough searches for the lists to be parsed.
  `go install example.com/${"a/".repeat(40)}x@latest && npm i bad-pad`,
];
const ALLOWED = ["npm i bad", "pip install bad-pad", "pip install bad-lib-x==2", "npm i twice@3.0.0", "npm i later"];

async function setUp(write = layOutPolicy) {
  const config = testConfig(newFolder());
  const { path } = await exportGuardPolicy(config);
  const file = await currentPolicy(config);
  file.policy.deniedPackages = OWN;
  file.malicious = { revision: 1, packages: MALICIOUS };
  writeFileSync(path, write(file));
  return { config, path, file };
}

async function judge(config, command, warn = () => {}) {
  const event = { session_id: command, hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
  const options = { dataDir: config.dataDir, config: () => config, overrides: { mode: "block" }, warn };
  return JSON.stringify(await handleHookEvent(new Blob([JSON.stringify(event)]).stream(), options)) ?? "";
}

test.each([
  ["laid out for the hook", layOutPolicy, true],
  ["from an earlier release", JSON.stringify, false],
  ["saved again with a BOM and CRLF", (file) => `\ufeff${layOutPolicy(file).replaceAll("\n", "\r\n")}`, false],
])("a policy that is %s denies the same packages", async (_, write, isLaidOut) => {
  const { config, path } = await setUp(write);
  expect(activateLaidOutPolicy(readFileSync(path)) !== undefined).toBe(isLaidOut);
  for (const command of DENIED) expect(await judge(config, command), command).toContain("denied-package");
  for (const command of ALLOWED) expect(await judge(config, command), command).toBe("");
});

test("the file is ordinary JSON that holds every package, and reads back to the same text", async () => {
  const { config, path, file } = await setUp();
  const text = readFileSync(path, "utf8");
  expect(JSON.parse(text)).toMatchObject({ format: file.format, malicious: file.malicious });
  expect(JSON.parse(text).policy.deniedPackages).toHaveLength(OWN.length);
  expect(layOutPolicy(readGuardPolicy(config.dataDir))).toBe(text);
});

test("damage among the packages is reported at a call that installs nothing", async () => {
  const { config } = await setUp((file) => layOutPolicy(file).replace('"twice"', "twice"));
  const warnings = [];
  await judge(config, "ls", (message) => warnings.push(message));
  expect(warnings).toEqual([expect.stringContaining("it is damaged")]);
});

test("a malformed rule gets no checksum, so it is found before it is needed", async () => {
  const { file } = await setUp();
  file.policy.rules[0].when = { effect: "read", target: 7 };
  expect(activateLaidOutPolicy(Buffer.from(layOutPolicy(file)))).toBeUndefined();
});

test("a file that hides a package from the hook under a right checksum is out of date, and is rewritten", async () => {
  const { config, path } = await setUp();
  await exportGuardPolicy(config);
  const text = readFileSync(path, "utf8");
  expect(await isGuardPolicyCurrent(config)).toBe(true);

  const rest = text.slice(text.indexOf("\n") + 1).replace('{"name":"twice"', '{ "name":"twice"');
  writeFileSync(path, `{"checksum":"2-${Bun.hash.crc32(rest)}",\n${rest}`);
  expect(activateLaidOutPolicy(readFileSync(path))).toBeDefined();
  expect(await isGuardPolicyCurrent(config)).toBe(false);
  await exportGuardPolicy(config);
  expect(readFileSync(path, "utf8")).toBe(text);
});
