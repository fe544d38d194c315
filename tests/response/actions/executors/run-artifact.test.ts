import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { useFolders } from "../../../db/scratch.ts";
import { ExecutorFixture, SECRET } from "./fixture.ts";

const folder = useFolders();

function sandboxed(script: string, rest = ""): ExecutorFixture & { artifact: string } {
  const fixture = new ExecutorFixture("run_artifact", folder(), { SECOPS_OPERATOR_TOKEN: "not-for-the-sandbox" });
  const sandbox = fixture.write("my sandbox", `#!/bin/sh\n${script}\n`, 0o755);
  fixture.config.env.SECOPS_SANDBOX_COMMAND = `"${sandbox}" ${rest}`;
  return Object.assign(fixture, { artifact: fixture.write("a;b.txt", "harmless\n") });
}

test("is refused without a sandbox, or with the wrong hash", async () => {
  using fixture = sandboxed("true");
  await expect(fixture.propose(fixture.artifact, { sha256: "00" })).rejects.toThrow("The hash of");
  await expect(fixture.propose(fixture.artifact, { timeout: "2h" })).rejects.toThrow("timeout:");
  await expect(fixture.propose(fixture.home)).rejects.toThrow("not a regular file");
  await expect(fixture.propose(fixture.config.dbPath)).rejects.toThrow("own files");
  for (const [command, reason] of Object.entries({ "": "No sandbox", "{artifact}": "must start", 'cat "a': "quote" })) {
    fixture.config.env.SECOPS_SANDBOX_COMMAND = command;
    await expect(fixture.propose(fixture.artifact)).rejects.toThrow(reason);
  }
});

test("hands over a copy, with no shell and no tokens, and rollback removes it", async () => {
  using fixture = sandboxed(
    `echo "$1|$2"; cat "$3"; env; echo ${SECRET}; exit 3`,
    "'$HOME; x' --in={artifact} {artifact}",
  );
  const action = await fixture.executed(fixture.artifact);
  const staged = join(fixture.config.dataDir, "artifacts");
  expect(action.result).toContain("exited with status 3");
  expect(action.result).toContain(`$HOME; x|--in=${staged}/${action.id}/work/a_b.txt\nharmless`);
  expect(action.result).not.toContain("SECOPS_");
  expect(readFileSync(join(staged, action.id, "result"), "utf8")).not.toContain(SECRET);
  await fixture.rollback(action);
  expect(readdirSync(staged)).toEqual([]);
});

test("refuses an artifact or a command that changed after the approval", async () => {
  using fixture = sandboxed("true");
  const action = await fixture.approved(fixture.artifact);
  fixture.write("a;b.txt", "other\n");
  await expect(fixture.execute(action)).rejects.toThrow("a;b.txt has changed");
  fixture.config.env.SECOPS_SANDBOX_COMMAND += " --more";
  await expect(fixture.execute(action)).rejects.toThrow("SECOPS_SANDBOX_COMMAND has changed");
});

test("bounds the output", async () => {
  using fixture = sandboxed("yes | head -c 1000000");
  const { result } = await fixture.executed(fixture.artifact);
  expect(result).toContain("printed 1000000 bytes");
  expect(result?.length).toBeLessThan(4000);
});

test("kills the whole group at the time limit", async () => {
  using fixture = sandboxed("sleep 300 & echo child $!; wait");
  const { result } = await fixture.executed(fixture.artifact, { timeout: "1" });
  expect(result).toContain("killed at its time limit");
  const child = /child (\d+)/.exec(result ?? "")?.[1];
  expect(child).toBeDefined();
  const isRunning = async (): Promise<boolean> =>
    /^\s*[^Z\s]/.test(await Bun.$`ps -o stat= -p ${child ?? ""}`.quiet().nothrow().text());
  while (await isRunning()) await Bun.sleep(20);
});

test.each([
  ["work/half", true],
  ["started", false],
])("after a kill that left %s, whether it runs is %p", async (left, runs) => {
  using fixture = sandboxed("touch ran");
  const action = await fixture.approved(fixture.artifact);
  const stage = join(fixture.config.dataDir, "artifacts", action.id);
  fixture.write(relative(fixture.home, join(stage, left)));
  fixture.interrupt(action, "execute");
  expect((await fixture.execute(action)).state).toBe("executed");
  expect(existsSync(join(stage, "work/ran"))).toBe(runs);
});
