/** Finds the files behind paths that a runtime recorded, in a home that may have been copied or mounted elsewhere. */
import { dirname, isAbsolute, join } from "node:path";
import { isWithin } from "../../../base/files/mod.ts";
import { STANDARD_HOME } from "../context.ts";
import { isPresent } from "../stream/presence.ts";
import type { Project } from "./survey.ts";

/** The same path in `home`, if it lay in another home. */
export function inHome(path: string, home: string): string | undefined {
  const recorded = isWithin(path, home) ? undefined : STANDARD_HOME.exec(path)?.[1];
  return recorded && join(home, path.slice(recorded.length).replaceAll("\\", "/"));
}

/** Most runtimes also read the settings at the top of the repository that a session starts in. */
export function withRepository(project: Project, home: string): Project[] {
  let { name, folder } = project;
  while (!isPresent(join(folder, ".git"))) {
    if (isWithin(home, dirname(folder)) || folder === home || !isAbsolute(name)) return [project];
    [name, folder] = [dirname(name), dirname(folder)];
  }
  return folder === project.folder ? [project] : [project, { name, folder }];
}
