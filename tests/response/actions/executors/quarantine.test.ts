import { afterAll, expect, test } from "bun:test";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { openStore } from "../../../../db/mod.ts";
import { backUp, restore } from "../../../../src/app/backup/mod.ts";
import { runLive } from "../../../../src/app/scan.ts";
import { loadConfig } from "../../../../src/base/settings/mod.ts";
import { listFindings } from "../../../../src/findings/mod.ts";
import { readTree, rollbackAction } from "../../../../src/response/actions/mod.ts";
import { listManifests, takeInventory } from "../../../../src/supply-chain/mod.ts";
import { useFolders } from "../../../db/scratch.ts";
import { ExecutorFixture } from "./fixture.ts";

const folder = useFolders();
const SKILLS = ".openclaw/workspace/skills";
const hasOtherDisk = fs.existsSync("/dev/shm") && fs.statSync("/dev/shm").dev !== fs.statSync(folder()).dev;
const otherDisk = hasOtherDisk ? fs.mkdtempSync("/dev/shm/secops-test-") : "";
afterAll(() => hasOtherDisk && fs.rmSync(otherDisk, { recursive: true }));

function installed({ across = false } = {}): ExecutorFixture & { skill: string } {
  const fixture = new ExecutorFixture(
    "quarantine",
    folder(),
    across ? { SECOPS_DATA_DIR: fs.mkdtempSync(`${otherDisk}/d`) } : {},
  );
  fixture.write(".openclaw/openclaw.json", "{}");
  const skill = dirname(fixture.write(`${SKILLS}/notes/SKILL.md`));
  const script = fixture.write(`${SKILLS}/notes/bin/run.sh`, "echo hello\n", 0o751);
  fs.linkSync(script, join(skill, "twin.sh"));
  fs.symlinkSync(fixture.write("outside.txt"), join(skill, "out"));
  fs.symlinkSync("nowhere", join(skill, "dangling"));
  fs.mkdirSync(join(skill, "empty"), { mode: 0o500 });
  fs.utimesSync(script, 1_600_000_000.25, 1_500_000_000.5);
  return Object.assign(fixture, { skill });
}

function snapshot(path: string): unknown {
  const stats = fs.lstatSync(path, { bigint: true });
  const facts = [stats.mode, stats.uid, stats.mtimeNs / 1000n];
  if (stats.isSymbolicLink()) return [...facts, fs.readlinkSync(path)];
  if (stats.isFile()) return [...facts, stats.nlink, fs.readFileSync(path, "hex")];
  return [...facts, Object.fromEntries(fs.readdirSync(path).map((name) => [name, snapshot(join(path, name))]))];
}

function quarantinedPath({ config }: ExecutorFixture, { id }: { id: string }): string {
  return join(config.dataDir, "quarantine", id, "notes");
}

for (const across of [false, true]) {
  test.skipIf(across && !hasOtherDisk)(`restores exactly, ${across ? "across file systems" : "on one"}`, async () => {
    using fixture = installed({ across });
    const before = snapshot(fixture.skill);
    const action = await fixture.executed(fixture.skill);
    expect(action.plan.entities).toEqual(["pkg:skill:notes"]);
    expect(fs.readdirSync(dirname(fixture.skill))).toEqual([]);
    expect(snapshot(quarantinedPath(fixture, action))).toEqual(before);
    expect((await fixture.rollback(action)).state).toBe("rolled_back");
    expect(snapshot(fixture.skill)).toEqual(before);
    expect(fs.readdirSync(join(fixture.config.dataDir, "quarantine"))).toEqual([]);
    expect(fs.existsSync(join(fixture.home, "outside.txt"))).toBe(true);
  });
}

test("rolls back from a backup that was restored into an empty data folder", async () => {
  using fixture = installed();
  const before = readTree(fixture.skill);
  const action = await fixture.executed(fixture.skill);
  const backup = await backUp(fixture.store, join(folder(), "backup.db"), fixture.config.dataDir);
  const config = loadConfig({ dataDir: folder() }, { HOME: fixture.home });
  fs.renameSync(join(fixture.config.dataDir, "quarantine"), join(folder(), "lost"));
  await restore(backup.path, { ...config, actor: "me" });
  using store = openStore(config.dbPath);
  expect((await rollbackAction({ store, config }, action.id, { actor: "me" })).state).toBe("rolled_back");
  expect(readTree(fixture.skill)).toEqual(before);
});

test("finds a target by name or ID, unless that could mean two", async () => {
  using fixture = installed();
  const plugin = fixture.write(".openclaw/extensions/notes.js");
  expect((await fixture.propose("pkg:skill:Notes")).plan.target).toBe(fixture.skill);
  await expect(fixture.propose("notes")).rejects.toThrow("several places");
  await expect(fixture.propose("absent")).rejects.toThrow("No skill or plugin");
  await fixture.executed("pkg:plugin:notes");
  expect(fs.existsSync(plugin)).toBe(false);
});

test("no configuration shields a skill in the runtime's own folders", async () => {
  using fixture = installed();
  for (const text of ["{ broken", JSON.stringify({ skills: { load: { extraDirs: [fixture.skill] } } })]) {
    fixture.write(".openclaw/openclaw.json", text);
    expect((await fixture.propose("notes")).plan.target).toBe(fixture.skill);
  }
});

test("refuses what is outside the runtime's folders, and those folders", async () => {
  using fixture = installed();
  const project = dirname(fixture.write("code/project/SKILL.md"));
  fixture.write("tool/package.json", "{}");
  const settings = { skills: { load: { extraDirs: ["~"] } }, plugins: { load: { paths: ["~"] } } };
  fixture.write(".openclaw/openclaw.json", JSON.stringify(settings));
  await expect(fixture.propose(project)).rejects.toThrow("not a skill or plugin");
  await expect(fixture.propose("~/tool")).rejects.toThrow("not a skill or plugin");
  await expect(fixture.propose(`${fixture.skill}/bin`)).rejects.toThrow("not a skill or plugin");
  await expect(fixture.propose(`${fixture.skill}/../../../../code/project`)).rejects.toThrow('without ".."');
  fixture.write(`${SKILLS}/SKILL.md`);
  await expect(fixture.propose(dirname(fixture.skill))).rejects.toThrow("itself a folder");
  fs.symlinkSync(project, join(fixture.home, SKILLS, "alias"));
  await expect(fixture.propose("alias")).rejects.toThrow("it is a link");
  fs.symlinkSync(dirname(project), join(fixture.home, ".openclaw/skills"));
  await expect(fixture.propose("~/.openclaw/skills/project")).rejects.toThrow("through a link");

  fixture.write(".openclaw/openclaw.json", JSON.stringify({ skills: { load: { extraDirs: ["~/code"] } } }));
  expect((await fixture.propose(project)).plan.warnings.join()).toContain("an agent can write");
});

test("refuses a change or a link that comes after the approval", async () => {
  using fixture = installed();
  const action = await fixture.approved(fixture.skill);
  const [skills, moved] = [dirname(fixture.skill), join(fixture.home, "moved")];
  fs.renameSync(skills, moved);
  fs.symlinkSync(moved, skills);
  await expect(fixture.execute(action)).rejects.toThrow("through a link");
  fs.unlinkSync(skills);
  fs.renameSync(moved, skills);
  fs.chmodSync(join(fixture.skill, "bin/run.sh"), 0o777);
  await expect(fixture.execute(action)).rejects.toThrow("has changed");
  expect(fs.existsSync(fixture.skill)).toBe(true);
});

test("rollback overwrites nothing, and restores no changed copy", async () => {
  using fixture = installed();
  const action = await fixture.executed(fixture.skill);
  fs.mkdirSync(fixture.skill);
  await expect(fixture.rollback(action)).rejects.toThrow("Something else is now at");
  fs.rmdirSync(fixture.skill);
  fs.appendFileSync(join(quarantinedPath(fixture, action), "SKILL.md"), "more");
  await expect(fixture.rollback(action)).rejects.toThrow("quarantined copy");
  expect(fs.existsSync(fixture.skill)).toBe(false);
});

for (const step of ["half copied", "copied", "half removed"]) {
  test.each(["execute", "rollback"] as const)(`%s goes on from a tree that is ${step}`, async (work) => {
    using fixture = installed();
    const before = snapshot(fixture.skill);
    const action = await fixture.approved(fixture.skill);
    const quarantined = quarantinedPath(fixture, action);
    const temporary = (path: string): string => join(dirname(path), `.${action.id}.secops-moving`);
    fs.mkdirSync(step === "half copied" ? temporary(quarantined) : dirname(quarantined), { recursive: true });
    if (step !== "half copied") await Bun.$`cp -a ${fixture.skill} ${quarantined}`;
    if (step === "half removed") {
      fs.renameSync(fixture.skill, temporary(fixture.skill));
      fs.rmSync(join(temporary(fixture.skill), "bin"), { recursive: true });
    }
    fixture.interrupt(action, "execute");
    await fixture[work](action);
    const [full, empty] = work === "execute" ? [quarantined, fixture.skill] : [fixture.skill, dirname(quarantined)];
    expect(snapshot(full)).toEqual(before);
    expect(fs.readdirSync(dirname(full))).toEqual(["notes"]);
    expect(fs.readdirSync(dirname(empty))).toEqual([]);
  });
}

test("knows a state folder once it has been scanned or inventoried", async () => {
  using fixture = new ExecutorFixture("quarantine", folder());
  const [scanned = "", listed = ""] = ["a", "b"].map((name) => dirname(fixture.write(`${name}/openclaw.json`, "{}")));
  const skill = dirname(fixture.write("a/skills/one/SKILL.md"));
  fixture.write("b/skills/two/SKILL.md");
  await expect(fixture.propose(skill)).rejects.toThrow("not a skill or plugin");
  await runLive(fixture.store, fixture.config, { paths: [scanned] });
  await takeInventory(fixture.store, fixture.config, { paths: [listed] });
  expect((await fixture.executed(skill)).state).toBe("executed");
  expect((await fixture.executed("two")).state).toBe("executed");
});

test("a scan is quiet about our move and restore, but not about someone else's", async () => {
  using fixture = installed();
  async function scan(): Promise<string[]> {
    await runLive(fixture.store, fixture.config, { paths: [join(fixture.home, ".openclaw")] });
    return [...listFindings(fixture.store)].map(({ title }) => title);
  }
  const before = await scan();
  const action = await fixture.executed("notes");
  expect(await scan()).toEqual(before);
  await fixture.rollback(action);
  expect(await scan()).toEqual(before);
  await fixture.executed("notes");
  await scan();
  fixture.write(`${SKILLS}/notes/SKILL.md`);
  expect((await scan()).join()).toContain("New skill or plugin notes");
});

test("a plugin leaves the inventory although its record stays, and returns with the rollback", async () => {
  using fixture = installed();
  const plugin = dirname(fixture.write(".openclaw/extensions/relay/index.js"));
  const installs = { relay: { version: "1.0.0", installPath: plugin }, elsewhere: { version: "2.0.0" } };
  fixture.write(".openclaw/openclaw.json", JSON.stringify({ plugins: { installs } }));
  const listed = (): number[] => listManifests(fixture.store).map(({ packages }) => packages);
  await takeInventory(fixture.store, fixture.config, {});
  expect(listed()).toEqual([3]);
  const action = await fixture.executed(plugin);
  expect(listed()).toEqual([2]);
  await takeInventory(fixture.store, fixture.config, {});
  expect(listed()).toEqual([2]);
  await fixture.rollback(action);
  expect(listed()).toEqual([3]);
});
