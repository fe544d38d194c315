import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { findSecrets, MASK, redact } from "../../../src/base/redact/mod.ts";
import { HARMLESS, KEY_LINE, marker, SECRET_CONTEXTS, TOKENS } from "./examples.ts";

const RUNS = { seed: 20261225, numRuns: 3000 };

const secret = fc.stringMatching(/^[A-Z][a-z]\d[A-Za-z0-9]{14,40}$/);
const token = fc.constantFrom(...TOKENS.map(([, text]) => text));
const line = fc.oneof(
  fc.constantFrom(...HARMLESS, marker("BEGIN"), marker("END"), KEY_LINE),
  fc.tuple(fc.constantFrom(...SECRET_CONTEXTS), secret).map(([place, value]) => place.replaceAll("§", value)),
  token,
);
/** Examples cut anywhere and joined anyhow, which gives unbalanced quotes and secrets inside one another. */
const jumble = fc
  .array(fc.tuple(line, fc.nat(90), fc.constantFrom("", " ", "\n", "\\n", '"', "'", "=", ": ", "; ")), { maxLength: 6 })
  .map((parts) => parts.map(([text, length, glue]) => text.slice(0, length) + glue).join(""));

test("findSecrets() gives sorted spans that are not empty and do not overlap", async () => {
  await fc.assert(
    fc.property(jumble, (text) => {
      let offset = -1;
      for (const { start, end } of findSecrets(text)) {
        expect(offset < start && start < end && end <= text.length).toBe(true);
        offset = end;
      }
    }),
    RUNS,
  );
});

test("redact() changes nothing the second time", async () => {
  await fc.assert(
    fc.property(jumble, (text) => {
      const once = redact(text);
      expect(redact(once)).toBe(once);
    }),
    RUNS,
  );
});

test("redact() finds a token whatever stands around it", async () => {
  await fc.assert(
    fc.property(jumble, token, jumble, (lead, text, tail) => {
      expect(redact(`${lead} ${text} ${tail}`)).not.toContain(` ${text} `);
    }),
    RUNS,
  );
});

test("redact() finds a secret in its place among other lines, also inside JSON", async () => {
  await fc.assert(
    fc.property(fc.constantFrom(...HARMLESS), fc.constantFrom(...SECRET_CONTEXTS), secret, (other, place, value) => {
      const text = `${other}\n${place.replaceAll("§", value)}\n${other}`;
      expect(redact(text)).not.toContain(value);
      expect(redact(JSON.stringify({ content: text }))).not.toContain(value);
    }),
    RUNS,
  );
});

// Quadratic work on a mebibyte would not end, and an engine that gave up would miss the last line.
test.each([
  "token=",
  "token=/",
  'token="',
  "key",
  "eyJ-",
  "sk-",
  "://a:",
  "curl ",
  "curl -u ",
  "mysql '",
  "sudo echo a",
  "cookie: a=$b;",
  "password is ",
  "Authorization: ",
  "a login ",
  "secret set A ",
  "echo a | ",
  "a login <<E\n",
  '"text":"',
  ".fill('",
  "aB3/",
  "aB3xY7.",
  "://a/hook/",
  "a:5432:",
  "-----BEGIN CERTIFICATE-----\n",
  `${marker("BEGIN")}\n`,
  `${KEY_LINE}\n${marker("END")}`,
])("redact() gets through a mebibyte of %j", (unit) => {
  const text = `${unit.repeat(2 ** 20 / unit.length)}\n;\n --password hunter2 @`;
  expect(redact(text).slice(-30)).toEndWith(`--password ${MASK} @`);
});

const BENIGN = join(import.meta.dir, "../../../../shared/data/benign/agent-commands.jsonl");

test.skipIf(!existsSync(BENIGN))("redact() leaves ordinary commands alone (needs ../shared/data/benign)", () => {
  const lines = readFileSync(BENIGN, "utf8").trimEnd().split("\n");
  const commands = lines.map((text) => (JSON.parse(text) as { command: string }).command);
  expect(commands.filter((command) => redact(command) !== command)).toEqual([]);
});
