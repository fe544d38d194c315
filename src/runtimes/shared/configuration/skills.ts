/** Finds skills: folders with a `SKILL.md` and, where a runtime takes them, single Markdown files. */
import { basename, join } from "node:path";
import { realPathOrResolved } from "../discovery/paths.ts";
import { type Project, projectOrigin, type Survey, userOrigin } from "./survey.ts";
import type { Origin } from "./types.ts";

const MAX_DEPTH = 5;
const MAX_ENTRIES = 5000;
const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?)\n---/;
const NAME = /^name[ \t]*:[ \t]*["']?([\w][\w .:@/-]{0,127}?)["']?[ \t]*(?:#.*)?$/m;

export interface SkillOptions {
  /** For a switch that stands in the settings. */
  isOff?(name: string, file: string): boolean;
  /** A Markdown file directly in the folder is a skill too. */
  loose?: boolean;
  /** Matches the real paths of skills that are left out. */
  except?: RegExp;
}

/** The front matter of a Markdown file, unparsed, since many are not valid YAML. */
export function readFrontMatter({ files }: Survey, file: string): string {
  return FRONT_MATTER.exec(files.text(file)?.slice(0, 16_384) ?? "")?.[1] ?? "";
}

/** `origin.file` is a skill, or a folder that holds skills at any depth. */
export function addSkills(survey: Survey, origin: Origin, { isOff, loose, except }: SkillOptions = {}): void {
  const { files } = survey;
  const entered = new Set<string>();
  let entries = 0;

  function add(folder: string, file: string): void {
    if (except?.test(realPathOrResolved(file))) return;
    const name = NAME.exec(readFrontMatter(survey, file))?.[1] ?? basename(folder, ".md");
    survey.add({ ...origin, file, enabled: origin.enabled && !isOff?.(name, file) }, { kind: "skill", name, folder });
  }

  function visit(path: string, depth: number): void {
    if (++entries > MAX_ENTRIES) return void files.unread.set(origin.file, `it holds more than ${MAX_ENTRIES} entries`);
    if (!files.exists(path) || basename(path) === "node_modules") return;
    if (path.endsWith(".md") && !files.isFolder(path)) {
      if (depth === 0 || (loose && depth === 1 && basename(path) !== "SKILL.md")) add(path, path);
      return;
    }
    const real = realPathOrResolved(path);
    if (entered.has(real)) return;
    entered.add(real);
    const file = join(path, "SKILL.md");
    const isSkill = files.isFolder(path) && files.exists(file);
    if (isSkill) add(path, file);
    // A stray SKILL.md in the root must not hide the skills beside it.
    if (depth === 0 || (!isSkill && depth < MAX_DEPTH)) for (const inner of files.list(path)) visit(inner, depth + 1);
  }

  visit(origin.file, 0);
}

/** Commands in Markdown, which are used as skills are. `origin.file` is their folder, which may have subfolders. */
export function addCommands(survey: Survey, origin: Origin, options: SkillOptions = {}): void {
  const inner = survey.files.list(origin.file).filter((path) => survey.files.isFolder(path));
  for (const file of [origin.file, ...inner]) addSkills(survey, { ...origin, file }, { ...options, loose: true });
}

/** The folders of skills under these names in each project. */
export function projectSkills(projects: Project[], ...parents: string[]): Origin[] {
  return projects.flatMap((project) => parents.map((parent) => projectOrigin(project, `${parent}/skills`)));
}

/** The runtime's own folder of skills, and those in the home that it shares with others. */
export function userSkills({ folder, home, isInstalled }: Survey, ...shared: string[]): Origin[] {
  const parents = [folder, ...(isInstalled ? shared.map((name) => join(home, name)) : [])];
  return parents.map((parent) => userOrigin(parent, "skills"));
}
