/** What a person knows a session by. The dashboard uses it too, so it imports nothing that needs a store. */
import { shorten } from "../base/text/shorten.ts";

const PROMPT_WIDTH = 80;
const PROJECT_WIDTH = 48;
const WORKTREES = /\/\.(?:claude\/)?worktrees\/(?=[^/]+$)/;

interface Described {
  key: string | null;
  project: string | null;
  first_prompt: string | null;
}

/** The last part of a project's path. A worktree may be called just `2`, so its repository's name comes first. */
export function projectName(project: string | null): string | undefined {
  const folders = project?.split(/[/\\]/).filter(Boolean).join("/").split(WORKTREES) ?? [];
  return shorten(folders.map((path) => path.split("/").at(-1)).join("/"), PROJECT_WIDTH) || undefined;
}

/** Its key or, without one, its project's name and its first prompt. Empty if it has none of them. */
export function sessionTitle({ key, project, first_prompt }: Described): string {
  const prompt = first_prompt && shorten(first_prompt.replace(/\s+/g, " ").trim(), PROMPT_WIDTH);
  return key || [projectName(project), prompt].filter(Boolean).join(": ");
}
