/** Finds skills: folders with a `SKILL.md`. */
import { basename, join } from "node:path";
import type { Survey } from "./survey.ts";
import type { Origin } from "./types.ts";

/** `origin.file` is the folder that holds the skills. */
export function addSkills(survey: Survey, origin: Origin): void {
  for (const folder of survey.files.list(origin.file)) {
    const file = join(folder, "SKILL.md");
    if (survey.files.exists(file)) survey.add({ ...origin, file }, { kind: "skill", name: basename(folder), folder });
  }
}
