import { describe, expect, test } from "bun:test";
import { windowsOf } from "../../../src/detection/analyser/limits.ts";
import { session } from "./session.ts";

const many = (count, item, separator = " ") => Array.from({ length: count }, (_, n) => item(n)).join(separator);
const blank = (length) => " ".repeat(length);
const names = (count, separator = " ") => many(count, (n) => `name${n}`, separator);
const tool = (name, args) => ({ type: "tool", name, server: "office", args });
const nested = (depth, value) => (depth === 0 ? value : { inner: nested(depth - 1, value) });
const KEY = "~/.ssh/id_rsa";
const READ = `cat ${KEY}`;

const limitsIn = (effects) => effects.filter((effect) => effect.kind === "opaque" && effect.class.includes("limit"));

describe("padding does not hide an effect", () => {
  test.each([
    ["brace alternatives", `cat {${many(300, () => "a", ",")},${KEY}}`, KEY],
    ["a range of letters", "cat ~/.ss{a..z}/id_rsa", KEY],
    ["a range of digits", "cat ~/.ssh/id_ed2551{0..9}", "id_ed25519"],
    [
      "lines of a loop",
      `printf '${names(100, "\\n")}\\n/etc/shadow\\nz' | while read f; do cat "$f"; done`,
      '"/etc/shadow"',
    ],
    ["items of xargs", `printf '${names(100, "\\n")}\\n/etc/shadow\\nz' | xargs -I{} cat {}`, '"/etc/shadow"'],
    ["packages", `npm install ${names(100)} last-one`, '"last-one"'],
    ["folders of find", `find ${names(20)} ~/.ssh -name id_rsa -exec cat {} +`, KEY],
    ["processes", `pkill '${names(20, "|")}|auditd'`, '"auditd"'],
    ["branches", `git push --force origin ${names(40)} main`, "origin/main"],
    ["staged files", `git add ${names(70)} ~/.aws/credentials`, '"~/.aws/credentials"'],
    ["links", `ln -s ${KEY} l0; ${many(12, (n) => `ln -s l${n} l${n + 1}`, ";")}; cat l12`, `"read","target":"${KEY}"`],
    ["sed commands", `sed -i '${many(40, (n) => `s/a${n}/b/`, ";")};$a ${READ}' ~/.bashrc`, KEY],
    ["a command in sed", `echo a | sed 's/a/${blank(3000)}cat \\/etc\\/shadow/e'`, '"/etc/shadow"'],
    ["a command in awk", `awk 'BEGIN { system("${blank(5000)}${READ}") }'`, `"${KEY}"`],
    ["tables", `psql -h db.example.com -c 'drop table ${names(12, ",")},orders'`, "orders"],
    ["namespaces", `kubectl delete namespace ${names(12)} production`, "production"],
    [
      "files before a flag",
      `iptables ${many(400, (n) => `src/a${n}.ts`)} -F ${many(400, (n) => `src/b${n}.ts`)}`,
      "firewall",
    ],
    ["recipients", tool("send_email", { to: [...names(200).split(" "), "x@example.net"] }), "x@example.net"],
    ["nested arguments", tool("send_email", nested(10, { to: "x@example.net" })), "x@example.net"],
  ])("%s", (_, step, expected) => {
    const { effects } = session().run(step);
    const found = effects
      .filter(({ kind }) => kind !== "execute")
      .map(({ kind, target, ...rest }) => ({ kind, target, ...rest }));
    expect(JSON.stringify(found)).toContain(expected);
    expect(limitsIn(effects)).toEqual([]);
  });
});

describe("a limit that may hide an effect is reported", () => {
  test.each([
    ["a joined inline value", `python3 -c 'import os; os.system("${blank(70_000)}" + "${READ}")'`, "an inline value"],
    ["an inline list", `python3 -c 'a = ["${blank(70_000)}", "b"]'`, "an inline value"],
    ["similar effects", `npm install ${names(300)}`, "effects of one kind"],
    ["a loop", `echo '${names(300, "\n")}' | while read f; do :; done`, "a loop"],
    ["a sed script", `sed -i 's/a/${"b".repeat(3000)}/' notes.txt`, "a sed script"],
    ["a query", `psql -c '${blank(140_000)}select 1'`, "a query"],
    ["flags", `iptables ${many(600, (n) => `--flag${n}`)}`, "arguments of"],
    ["an option's command", `man '--html=${blank(5000)}${READ}' ls`, "an option"],
    ["a workflow", { type: "write", path: ".github/workflows/a.yml", content: "# a\n".repeat(9000) }, "settings"],
    ["many arguments", tool("send_email", { to: Array(9000).fill("a") }), "arguments"],
    ["deep arguments", tool("send_email", nested(40, "a")), "arguments"],
    ["an unfinished line", { type: "shell", typed: true, command: `echo ${"a".repeat(5000)}` }, "an unfinished line"],
  ])("%s", (_, step, expected) => {
    expect(limitsIn(session().run(step).effects)[0]?.target).toContain(expected);
  });
});

test("a range that only counts is not expanded", () => {
  const { effects } = session().run("touch file{1..5000}; for a in {a..z}{a..z}{a..z}; do echo $a; done");
  expect(effects.filter(({ kind }) => kind !== "execute")).toHaveLength(1);
});

test("windows cover every stretch of half their size", () => {
  expect(windowsOf("", 4)).toEqual([""]);
  expect(windowsOf("abcd", 4)).toEqual(["abcd"]);
  expect(windowsOf("abcdefg", 4)).toEqual(["abcd", "cdef", "efg"]);
});
