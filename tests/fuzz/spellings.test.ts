import { expect, test } from "bun:test";
import { join } from "node:path";
import { save } from "../../scripts/fuzz/target.ts";
import { TARGETS } from "../../scripts/fuzz/targets/mod.ts";
import { readChecksum } from "../../src/app/backup/checksum.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { readSuppressions } from "../../src/detection/rules/suppression-file.ts";
import { handleHookEvent } from "../../src/guard/hook/hook.ts";
import { createSessionIndex } from "../../src/runtimes/openclaw/session-index.ts";
import { findCheckout } from "../../src/supply-chain/inventory/checkout.ts";
import { useFolders } from "../db/scratch.ts";

const newFolder = useFolders();
const SUM = "ab".repeat(32);
const seedOf = (target: string): string => `${TARGETS[target]?.seeds[0]}`;

test.each<[string, (text: string) => Buffer]>([
  ["a byte order mark and CRLF", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
  ["bare carriage returns and a blank line", (text) => Buffer.from(`\n${text}`.replaceAll("\n", "\r"))],
  ["UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("small files read the same with %s", async (_name, spell) => {
  const dataDir = newFolder();
  save(dataDir, "secops.env", spell("# mine\nSECOPS_A=é\n"));
  save(dataDir, "config.toml", spell('# mine\nb = "é"\n'));
  save(dataDir, "a.db.sha256", spell(`${SUM}  a.db\n`));
  save(dataDir, "sessions.json", spell(seedOf("session-index")));
  save(dataDir, ".git/config", spell(seedOf("git-config")));
  save(dataDir, "guard-policy.json", spell(seedOf("guard-policy")));

  const config = loadConfig({ dataDir }, {});
  expect([config.setting("SECOPS_A"), config.setting("SECOPS_B")]).toEqual(["é", "é"]);
  expect(readChecksum(join(dataDir, "a.db"))).toBe(SUM);
  expect(createSessionIndex()(dataDir, "s1")?.key).toBe("agent:main:a");
  expect(findCheckout(dataDir).remote).toBe("example.com/a/b");
  const input = new Blob([spell(seedOf("hook-input"))]).stream();
  const answer = await handleHookEvent(input, { dataDir, config: () => config, overrides: {}, warn: () => {} });
  expect(answer?.hookSpecificOutput.permissionDecision).toBe("deny");
});

test.each([`SHA256 (a.db) = ${SUM}`, `SHA2-256(a.db)= ${SUM}`, SUM.toUpperCase()])("a checksum may be %s", (line) => {
  const folder = newFolder();
  save(folder, "a.db.sha256", line);
  expect(readChecksum(join(folder, "a.db"))).toBe(SUM);
});

function suppressedUntil(date: string): unknown {
  const folder = newFolder();
  save(
    folder,
    "suppressions.yaml",
    `- {id: a, reason: b, rule: Secret_Sent, effect: READ, target: A, until: "${date}"}`,
  );
  return readSuppressions(folder);
}

test.each(["2099/03/04", "2099.03.04", "4 March 2099", "Mar 4, 2099", "04-Mar-2099"])(
  "a suppression may end %s",
  (date) => {
    const until = "2099-03-04T00:00:00Z";
    expect(suppressedUntil(date)).toMatchObject([{ rule: "secret-sent", effect: "read", target: "A", until }]);
  },
);

test.each(["03/04/2099", "30 February 2099", "4 Smarch 2099"])("a suppression may not end %s", (date) => {
  expect(() => suppressedUntil(date)).toThrow("expected YYYY-MM-DD");
});

test("a session index may hold a comment and a last comma", () => {
  const folder = newFolder();
  save(folder, "sessions.json", '// mine\n{"agent:main:a": {"sessionId": "s1"},}');
  expect(createSessionIndex()(folder, "s1")?.key).toBe("agent:main:a");
});
