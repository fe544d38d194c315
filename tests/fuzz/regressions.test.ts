/** The long inputs here once took minutes or more, so the suite's own time limit is their check. */
import { expect, test } from "bun:test";
import { save } from "../../scripts/fuzz/target.ts";
import { TARGETS } from "../../scripts/fuzz/targets/mod.ts";
import { readEnvFile } from "../../src/base/settings/mod.ts";
import { normaliseRemote } from "../../src/supply-chain/inventory/checkout.ts";
import { useFolders } from "../db/scratch.ts";
import { facts } from "../detection/analyser/session.ts";

const newFolder = useFolders();
const deep = (depth: number): string => "[".repeat(depth) + "]".repeat(depth);

async function attempt(target: string, input: string): Promise<unknown> {
  return await TARGETS[target]?.call(Buffer.from(input), newFolder(), 0);
}

test.each([
  ["config-toml", "config.toml:2: ", `a = 1\n${"b]\n".repeat(300_000)}`],
  ["config-toml", "config.toml:1: it holds a no-break space", "a\u00a0= 1\n"],
  ["config-toml", "expected a value or a list of values", "workspace = [{toString = 0}]"],
  ["rules", "own.yaml:1: it has a key that is not text", "- {toString: 0}: a\n"],
  ["rules", "own.yaml:1: it holds a no-break space", "- id:\u00a0a\n  title: b\n"],
  ["rules", "own.yaml:1: it is nested too deeply", deep(100_000)],
  ["approved-policy", "approved-policy.json:1: it is nested too deeply", deep(100_000)],
  ["sandbox-command", "missing or cannot be run", "a".repeat(5000)],
  ["sandbox-command", "is over 16384 characters", `env ${'"\\'.repeat(500_000)}`],
  ["model-reply", "holds no text", '{"choices":[{"message":{"content":[{"type":"text","text":{"toString":0}}]}}]}'],
  [
    "manifest-yarn-1",
    "line 3: not valid in a yarn.lock",
    `# yarn lockfile v1\na@1:\n  version${" ".repeat(1_000_000)}!"2"\n`,
  ],
  ["labelled", "line 1: it is nested too deeply", `{"label": ${deep(100_000)}}`],
])("%s is refused with: %s", async (target, message, input) => {
  await expect(attempt(target, input)).rejects.toThrow(message);
});

test.each(["when", "headline", "id"])(
  "a rule's %s of the wrong shape makes the guard's policy damaged",
  async (field) => {
    const policy = JSON.parse(`${TARGETS["guard-policy"]?.seeds[0]}`);
    policy.policy.rules[0][field] = { class: 1 };
    expect(await attempt("guard-policy", JSON.stringify(policy))).toContain("it is damaged");
  },
);

test("a long run of spaces or slashes is passed once", () => {
  const value = `a${" ".repeat(1_000_000)}b`;
  expect(readEnvFile(save(newFolder(), "secops.env", `A=${value} # c`)).get("A")).toBe(value);
  expect(normaliseRemote(`https://example.com/a${"/".repeat(1_000_000)}b`)).toBeUndefined();
});

test("a long glob is read once, and still finds what it would expand to", () => {
  expect(facts(`cat "/srv/${"[a,".repeat(200_000)}"`)[0]).toStartWith("read /srv/[a,");
  expect(facts(`c${"*".repeat(5000)}rl https://example.com/a`)).toEqual(facts("curl https://example.com/a"));
});

test("a lockfile's version of the wrong type reads as an absent one", async () => {
  const lock = { lockfileVersion: { toString: 0 }, dependencies: { a: { version: "1.0.0" } } };
  expect(await attempt("manifest-npm-1", JSON.stringify(lock))).toMatchObject({ packages: [{ name: "a" }] });
});

test.each([
  ["deep", deep(30_000)],
  ["odd", '[[{"toString": 0}]]'],
])("a %s entry does not hide the other approvals", async (_name, allowlist) => {
  const approvals = `{"agents": {"main": {"allowlist": ${allowlist}}}}`;
  expect(await attempt("runtime-approvals", approvals)).not.toContain("reason");
});
