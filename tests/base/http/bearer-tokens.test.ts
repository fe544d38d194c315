import { expect, test } from "bun:test";
import { parseRateLimit, parseTokens, type Tokens } from "../../../src/base/http/mod.ts";

const [OLD, NEW] = ["example-old-000000000000", "example-new-000000000000"];

function tokensOf(settings: Record<string, string>): Tokens {
  return parseTokens((name) => settings[name]);
}

test("a list lets two tokens overlap, each under its own name", async () => {
  const tokens = tokensOf({ SECOPS_BRIDGE_TOKEN: ` build-1:${OLD} , ${NEW},` });
  expect(await tokens.identify(`Bearer ${OLD}`)).toEqual({ role: "bridge", label: "build-1", actor: "build-1" });
  expect(await tokens.identify(`Bearer ${NEW}`)).toMatchObject({ role: "bridge", label: undefined });
  for (const shown of ["", "Bearer ", `Bearer build-1:${OLD}`, `Bearer ${OLD}${OLD}`]) {
    expect(await tokens.identify(shown)).toBeUndefined();
  }
});

test.each([
  ["at least 24", { SECOPS_READ_TOKEN: `long-label-does-not-count:${OLD.slice(0, -1)}` }],
  ["without spaces", { SECOPS_READ_TOKEN: `${OLD} ${NEW}` }],
  ["a label is", { SECOPS_READ_TOKEN: `:${OLD}` }],
  ["two labels", { SECOPS_READ_TOKEN: `a:${OLD},b:${OLD}` }],
  ["SECOPS_READ_TOKEN and SECOPS_BRIDGE_TOKEN", { SECOPS_READ_TOKEN: OLD, SECOPS_BRIDGE_TOKEN: `${NEW},a:${OLD}` }],
])("bad tokens are refused without being quoted: %s", (reason, settings) => {
  expect(() => tokensOf(settings)).toThrow(reason);
  expect(() => tokensOf(settings)).not.toThrow("example-");
});

test("the rate limit is a whole number", () => {
  expect([undefined, "0", "12"].map(parseRateLimit)).toEqual([6000, 0, 12]);
  expect(() => parseRateLimit("-1")).toThrow("SECOPS_RATE_LIMIT");
});
