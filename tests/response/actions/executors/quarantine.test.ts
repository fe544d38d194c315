import { afterAll, expect, test } from "bun:test";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { runLive } from "../../../../src/app/scan.ts";
import { listFindings } from "../../../../src/findings/mod.ts";
import { listManifests, takeInventory } from "../../../../src/supply-chain/mod.ts";
import { useFolders } from "../../../db/scratch.ts";
import { Bench } from "./bench.ts";

const folder = useFolders();
const SKILLS = ".openclaw/workspace/skills";
const hasOtherDisk = fs.existsSync("/dev/shm") && fs.statSync("/dev/shm").dev !== fs.statSync(folder()).dev;
const otherDisk = hasOtherDisk ? fs.mkdtempSync("/dev/shm/secops-test-") : "";
afterAll(() => hasOtherDisk && fs.rmSync(otherDisk, { recursive: true }));

function installed({ across = false } = {}): Bench & { skill: string } {
  const bench = new Bench("quarantine", folder(), across ? { SECOPS_DATA_DIR: fs.mkdtempSync(`${otherDisk}/d`) } : {});
  bench.write(".openclaw/openclaw.json", "{}");
  const skill = dirname(bench.write(`${SKILLS}/notes/SKILL.md`));
  const script = bench.write(`${SKILLS}/notes/bin/run.sh`, "echo hello\n", 0o751);
  fs.linkSync(script, join(skill, "twin.sh"));
  fs.symlinkSync(bench.write("outside.txt"), join(skill, "out"));
  fs.symlinkSync("nowhere", join(skill, "dangling"));
  fs.mkdirSync(join(skill, "empty"), { mode: 0o500 });
  fs.utimesSync(script, 1_600_000_000.25, 1_500_000_000.5);
  return Object.assign(bench, { skill });
}

function picture(path: string): unknown {
  const stats = fs.lstatSync(path, { bigint: true });
  const facts = [stats.mode, stats.uid, stats.mtimeNs / 1000n];
  if (stats.isSymbolicLink()) return [...facts, fs.readlinkSync(path)];
  if (stats.isFile()) return [...facts, stats.nlink, fs.readFileSync(path, "hex")];
  return [...facts, Object.fromEntries(fs.readdirSync(path).map((name) => [name, picture(join(path, name))]))];
}

function vaultOf({ config }: Bench, { id }: { id: string }): string {
  return join(config.dataDir, "quarantine", id, "notes");
}

for (const across of [false, true]) {
  test.skipIf(across && !hasOtherDisk)(`restores exactly, ${across ? "across file systems" : "on one"}`, async () => {
    using bench = installed({ across });
    const before = picture(bench.skill);
    const action = await bench.done(bench.skill);
    expect(action.plan.entities).toEqual(["pkg:skill:notes"]);
    expect(fs.readdirSync(dirname(bench.skill))).toEqual([]);
    expect(picture(vaultOf(bench, action))).toEqual(before);
    expect((await bench.rollback(action)).state).toBe("rolled_back");
    expect(picture(bench.skill)).toEqual(before);
    expect(fs.readdirSync(join(bench.config.dataDir, "quarantine"))).toEqual([]);
    expect(fs.existsSync(join(bench.home, "outside.txt"))).toBe(true);
  });
}

test("finds a target by name or ID, unless that could mean two", async () => {
  using bench = installed();
  const plugin = bench.write(".openclaw/extensions/notes.js");
  expect((await bench.propose("pkg:skill:Notes")).plan.target).toBe(bench.skill);
  await expect(bench.propose("notes")).rejects.toThrow("several places");
  await expect(bench.propose("absent")).rejects.toThrow("No skill or plugin");
  await bench.done("pkg:plugin:notes");
  expect(fs.existsSync(plugin)).toBe(false);
});

test("no configuration shields a skill in the runtime's own folders", async () => {
  using bench = installed();
  for (const text of ["{ broken", JSON.stringify({ skills: { load: { extraDirs: [bench.skill] } } })]) {
    bench.write(".openclaw/openclaw.json", text);
    expect((await bench.propose("notes")).plan.target).toBe(bench.skill);
  }
});

test("refuses what is outside the runtime's folders, and those folders", async () => {
  using bench = installed();
  const project = dirname(bench.write("code/project/SKILL.md"));
  bench.write("tool/package.json", "{}");
  const settings = { skills: { load: { extraDirs: ["~"] } }, plugins: { load: { paths: ["~"] } } };
  bench.write(".openclaw/openclaw.json", JSON.stringify(settings));
  await expect(bench.propose(project)).rejects.toThrow("not a skill or plugin");
  await expect(bench.propose("~/tool")).rejects.toThrow("not a skill or plugin");
  await expect(bench.propose(`${bench.skill}/bin`)).rejects.toThrow("not a skill or plugin");
  await expect(bench.propose(`${bench.skill}/../../../../code/project`)).rejects.toThrow('without ".."');
  bench.write(`${SKILLS}/SKILL.md`);
  await expect(bench.propose(dirname(bench.skill))).rejects.toThrow("itself a folder");
  fs.symlinkSync(project, join(bench.home, SKILLS, "alias"));
  await expect(bench.propose("alias")).rejects.toThrow("it is a link");
  fs.symlinkSync(dirname(project), join(bench.home, ".openclaw/skills"));
  await expect(bench.propose("~/.openclaw/skills/project")).rejects.toThrow("through a link");

  bench.write(".openclaw/openclaw.json", JSON.stringify({ skills: { load: { extraDirs: ["~/code"] } } }));
  expect((await bench.propose(project)).plan.warnings.join()).toContain("an agent can write");
});

test("refuses a change or a link that comes after the approval", async () => {
  using bench = installed();
  const action = await bench.approved(bench.skill);
  const [skills, moved] = [dirname(bench.skill), join(bench.home, "moved")];
  fs.renameSync(skills, moved);
  fs.symlinkSync(moved, skills);
  await expect(bench.execute(action)).rejects.toThrow("through a link");
  fs.unlinkSync(skills);
  fs.renameSync(moved, skills);
  fs.chmodSync(join(bench.skill, "bin/run.sh"), 0o777);
  await expect(bench.execute(action)).rejects.toThrow("has changed");
  expect(fs.existsSync(bench.skill)).toBe(true);
});

test("rollback overwrites nothing, and restores no changed copy", async () => {
  using bench = installed();
  const action = await bench.done(bench.skill);
  fs.mkdirSync(bench.skill);
  await expect(bench.rollback(action)).rejects.toThrow("Something else now stands");
  fs.rmdirSync(bench.skill);
  fs.appendFileSync(join(vaultOf(bench, action), "SKILL.md"), "more");
  await expect(bench.rollback(action)).rejects.toThrow("quarantined copy");
  expect(fs.existsSync(bench.skill)).toBe(false);
});

for (const step of ["half copied", "copied", "half removed"]) {
  test.each(["execute", "rollback"] as const)(`%s goes on from a tree that is ${step}`, async (work) => {
    using bench = installed();
    const before = picture(bench.skill);
    const action = await bench.approved(bench.skill);
    const vault = vaultOf(bench, action);
    const spare = (path: string): string => join(dirname(path), `.${action.id}.secops-moving`);
    fs.mkdirSync(step === "half copied" ? spare(vault) : dirname(vault), { recursive: true });
    if (step !== "half copied") await Bun.$`cp -a ${bench.skill} ${vault}`;
    if (step === "half removed") {
      fs.renameSync(bench.skill, spare(bench.skill));
      fs.rmSync(join(spare(bench.skill), "bin"), { recursive: true });
    }
    bench.cutShort(action, "execute");
    await bench[work](action);
    const [full, empty] = work === "execute" ? [vault, bench.skill] : [bench.skill, dirname(vault)];
    expect(picture(full)).toEqual(before);
    expect(fs.readdirSync(dirname(full))).toEqual(["notes"]);
    expect(fs.readdirSync(dirname(empty))).toEqual([]);
  });
}

test("knows a state folder once it has been scanned or inventoried", async () => {
  using bench = new Bench("quarantine", folder());
  const [scanned = "", listed = ""] = ["a", "b"].map((name) => dirname(bench.write(`${name}/openclaw.json`, "{}")));
  const skill = dirname(bench.write("a/skills/one/SKILL.md"));
  bench.write("b/skills/two/SKILL.md");
  await expect(bench.propose(skill)).rejects.toThrow("not a skill or plugin");
  await runLive(bench.store, bench.config, { paths: [scanned] });
  await takeInventory(bench.store, bench.config, { paths: [listed] });
  expect((await bench.done(skill)).state).toBe("executed");
  expect((await bench.done("two")).state).toBe("executed");
});

test("a scan is quiet about our move and restore, but not about someone else's", async () => {
  using bench = installed();
  async function scan(): Promise<string[]> {
    await runLive(bench.store, bench.config, { paths: [join(bench.home, ".openclaw")] });
    return [...listFindings(bench.store)].map(({ title }) => title);
  }
  const before = await scan();
  const action = await bench.done("notes");
  expect(await scan()).toEqual(before);
  await bench.rollback(action);
  expect(await scan()).toEqual(before);
  await bench.done("notes");
  await scan();
  bench.write(`${SKILLS}/notes/SKILL.md`);
  expect((await scan()).join()).toContain("New skill or plugin notes");
});

test("a plugin leaves the inventory although its record stays, and returns with the rollback", async () => {
  using bench = installed();
  const plugin = dirname(bench.write(".openclaw/extensions/relay/index.js"));
  const installs = { relay: { version: "1.0.0", installPath: plugin }, elsewhere: { version: "2.0.0" } };
  bench.write(".openclaw/openclaw.json", JSON.stringify({ plugins: { installs } }));
  const listed = (): number[] => listManifests(bench.store).map(({ packages }) => packages);
  await takeInventory(bench.store, bench.config, {});
  expect(listed()).toEqual([3]);
  const action = await bench.done(plugin);
  expect(listed()).toEqual([2]);
  await takeInventory(bench.store, bench.config, {});
  expect(listed()).toEqual([2]);
  await bench.rollback(action);
  expect(listed()).toEqual([3]);
});
