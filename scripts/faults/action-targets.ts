/** Kill targets for executing an action and for rolling one back. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { queryValue } from "./checks.ts";
import { differences } from "./contents.ts";
import type { Target } from "./kills.ts";
import { type Machine, newMachine, run, type ScenarioContext, snapshotFolders, start } from "./machine.ts";
import { mountDisk } from "./namespace.ts";
import { scanAndTriageFirstWave, scanArgs } from "./workload.ts";

const SKILL_FILES = 150;
const DONE = { execute: "executed", rollback: "rolled_back" };

function writeSkill(folder: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "SKILL.md"), "---\nname: charts\ndescription: Draws charts.\n---\n");
  for (let n = 0; n < SKILL_FILES; n++) writeFileSync(join(folder, `part-${n}.txt`), `${n}\n`.repeat(200));
}

/** Lists the files that the actions move or write, each with a hash of its contents that ignores timestamps. */
function listActionFiles({ state, data }: Machine): string[] {
  const folders = [join(state, "skills"), join(data, "quarantine")].filter(existsSync);
  const entries = [
    ...folders.flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true })),
    ...readdirSync(data, { recursive: true, withFileTypes: true }).filter(({ name }) => name.endsWith(".yaml")),
  ];
  return entries.map((entry) => {
    const path = join(entry.parentPath, entry.name);
    return entry.isFile() ? `${path} ${Bun.hash(readFileSync(path, "utf8").replace(/\d{4}-\S+Z/g, ""))}` : path;
  });
}

export async function actionTarget(
  context: ScenarioContext,
  kind: "quarantine" | "deny_host",
  verb: keyof typeof DONE,
): Promise<Target> {
  const machine = newMachine(context, `${kind}-${verb}`);
  const skills = join(machine.state, "skills");
  // A move between file systems is a copy, so it can be interrupted halfway.
  await mountDisk(skills, 8 * 2 ** 20);
  writeSkill(join(skills, "charts"));
  await scanAndTriageFirstWave(context, machine);
  const target = kind === "quarantine" ? join(skills, "charts") : "files.example.net";
  const { id } = await run<{ id: string }>(machine, "actions", "propose", kind, "--target", target, "--reason", "Test");
  await run(machine, "actions", "approve", id);
  if (verb === "rollback") await run(machine, "actions", "execute", id);

  const progress = `SELECT CASE WHEN state = '${DONE[verb]}' THEN 'recorded'
    WHEN unfinished IS NULL THEN 'checking' ELSE 'under way' END FROM actions`;
  const stage = (): string => queryValue(machine.store, progress);
  let files: string[] | undefined;
  return {
    name: `${verb} ${kind}`,
    machines: [machine],
    reset: await snapshotFolders(context, machine.data, skills),
    begin: async () => ({ victim: start(machine, "actions", verb, id), from: machine.store }),
    stage,
    last: "recorded",
    async finish() {
      if (stage() !== "recorded") await run(machine, "actions", verb, id);
      // The scan must not mistake the interrupted action's changes for an agent's.
      await run(machine, ...scanArgs(machine));
      files ??= listActionFiles(machine);
    },
    inspect: () => differences({ files: files ?? [] }, { files: listActionFiles(machine) }),
  };
}
