import { expect, test } from "bun:test";
import type { CommandDef } from "citty";
import { UsageError } from "../../../src/base/mod.ts";
import { CommandLine } from "../../../src/interfaces/cli/command-line.ts";

function run(): void {}

const list: CommandDef = {
  run,
  args: {
    severity: { type: "string", valueHint: "LEVEL,..." },
    search: { type: "string" },
    out: { type: "string", alias: "o" },
    "dry-run": { type: "boolean" },
  },
};
const addNote: CommandDef = {
  run,
  args: { id: { type: "positional", valueHint: "..." }, text: { type: "positional" } },
};
const inventory: CommandDef = {
  run,
  args: { path: { type: "positional", required: false, valueHint: "..." } },
  subCommands: { list },
};
const secops: CommandDef = {
  subCommands: { findings: async () => ({ subCommands: { list, "add-note": addNote } }), inventory },
};

/** The subcommands, followed by the arguments that citty is given. */
async function parse(words: string | string[]): Promise<string[]> {
  const line = new CommandLine(secops, []);
  await line.parse(typeof words === "string" ? words.split(" ") : words);
  return [...line.path, ...(await line.toCittyArgs())];
}

test.each([
  "--json --data-dir data findings list",
  "--json findings --data-dir data list",
  "findings list --json --data-dir data",
  "findings list --json --data-dir=data",
  "FINDINGS List --json --data_dir data",
])("global flags may stand anywhere, however they are spelled: %s", async (line) => {
  expect(await parse(line)).toEqual(["findings", "list", "--json=true", "--data-dir=data", "--"]);
});

test.each([
  ["--severity high --severity=low", "--severity=high,low"],
  ["--search first --search last", "--search=last"],
  ["--dry_run --dry-run", "--dry-run=true"],
  ["--search list", "--search=list"],
  ["--search -1", "--search=-1"],
  ["--search -h", "--search=-h"],
  ["--search -rf", "--search=-rf"],
  ["--search=--json", "--search=--json"],
  ["--search=a_b=c\nd", "--search=a_b=c\nd"],
  ["-o file", "--out=file"],
  ["-o=file", "--out=file"],
  ["-h", "--help=true"],
])("findings list %j gives %j", async (typed, flag) => {
  expect(await parse(`findings list ${typed}`)).toEqual(["findings", "list", flag, "--"]);
});

test.each(["-1", "-1.5", "-", "- a list item", "--two words", "---", "", "help"])("%j is an argument", async (text) => {
  expect(await parse(["findings", "add_note", "ID", text])).toEqual(["findings", "add-note", "--", "ID", text]);
});

test("after --, nothing is a flag, and a group's subcommand is still found", async () => {
  const expected = ["findings", "add-note", "--", "--json", "--", "-h"];
  expect(await parse("findings add-note -- --json -- -h")).toEqual(expected);
  expect(await parse("-- findings add-note --json -- -h")).toEqual(expected);
});

test("a command that can be run itself takes only its first argument as a subcommand", async () => {
  expect(await parse("inventory --json list")).toEqual(["inventory", "list", "--json=true", "--"]);
  expect(await parse("inventory src list")).toEqual(["inventory", "--", "src", "list"]);
  expect(await parse("inventory -- list")).toEqual(["inventory", "--", "list"]);
});

test("help in place of a subcommand is --help", async () => {
  expect(await parse("help findings")).toEqual(["findings", "--help=true", "--"]);
});

test.each([
  ["finding list", 'Unknown command "finding". Did you mean findings?'],
  ["constructor", 'Unknown command "constructor".'],
  ["findings list --serch=x", "Unknown flag --serch. Did you mean --search?"],
  ["findings list -json", "Unknown flag -json. Did you mean --json?"],
  ["findings list -hxyz", "Unknown flag -hxyz."],
  ["findings list --constructor", "Unknown flag --constructor."],
  ["findings --severity high list", "Unknown flag --severity."],
  ["findings list --json=true", "--json takes no value."],
  ["findings list -h=", "--help takes no value."],
  ["findings list --search", "--search needs a value."],
  ["findings list --search=", "--search needs a value."],
  [["findings", "list", "--search", ""], "--search needs a value."],
  ["findings list --search --json", "--search needs a value."],
  ["findings list --search -- text", "--search needs a value."],
  ["findings list extra", 'Unexpected argument "extra".'],
  ["findings add-note ID", "Missing TEXT."],
])("%j is a usage error: %s", async (line, message) => {
  const error = await parse(line).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toBe(message);
});
