import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  type ConfigFlags,
  type Environment,
  findDataDir,
  loadConfig,
  readSettings,
} from "../../../src/base/settings/mod.ts";
import { useFolders } from "../../db/scratch.ts";

const newFolder = useFolders();

function folderWith(files: Record<string, string>): string {
  const folder = newFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

test.each<[ConfigFlags, Environment, string]>([
  [{ dataDir: "/flag" }, { SECOPS_DATA_DIR: "/env" }, "/flag"],
  [{ dataDir: "~/data" }, {}, "/home/dev/data"],
  [{}, { SECOPS_DATA_DIR: "/env", XDG_DATA_HOME: "/xdg" }, "/env"],
  [{}, { SECOPS_DATA_DIR: "", XDG_DATA_HOME: "/xdg" }, "/xdg/secops"],
  [{}, { XDG_DATA_HOME: "relative" }, "/home/dev/.local/share/secops"],
])("with %j and %j the data folder is %s", (flags, env, expected) => {
  expect(findDataDir(flags, { HOME: "/home/dev", ...env })).toBe(expected);
});

test("the environment beats secops.env, which beats config.toml", () => {
  const dataDir = folderWith({
    "secops.env": '\uFEFF# ours\r\nSECOPS_A=file\r\nexport SECOPS_B = "file # b" # note\r\nSECOPS_E=$HOME # as is\r\n',
    "config.toml": '\uFEFFa = "toml"\r\nb = "toml"\r\nc = ["x", "y"]\r\n',
  });
  const { setting } = loadConfig({ dataDir }, { SECOPS_A: "env" });
  const names = ["SECOPS_A", "SECOPS_B", "SECOPS_C", "SECOPS_D", "SECOPS_E"] as const;
  expect(names.map(setting)).toEqual(["env", "file # b", "x,y", undefined, "$HOME"]);
});

test("a token is not taken from config.toml", () => {
  const { setting } = loadConfig({ dataDir: folderWith({ "config.toml": 'read_token = "fake"' }) }, {});
  expect(() => setting("SECOPS_READ_TOKEN")).toThrow("set SECOPS_READ_TOKEN in secops.env");
});

test("a missing config.toml is an empty table, and a broken one is named with its line", () => {
  expect(readSettings(newFolder())).toEqual({});
  const broken = folderWith({ "config.toml": 'hosts = [\n  "example.com",\n]\nlimit =\nother = 1\n' });
  expect(() => readSettings(broken)).toThrow("config.toml:4: ");
});

test("a broken line of secops.env is named and not quoted", () => {
  const dataDir = folderWith({ "secops.env": "A=1\nfake-token-value\n" });
  expect(() => loadConfig({ dataDir }, {})).toThrow(/secops\.env:2: expected NAME=value$/);
});
