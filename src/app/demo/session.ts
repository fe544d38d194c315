/** The shape of a made-up session. Every command in one is text, and none is ever run. */
import { call, exec, prompt, reply, type UntimedStep } from "../evaluation/mod.ts";

export type Runtime = "openclaw" | "claude-code" | "codex";

export interface DemoSession {
  name: string;
  runtime: Runtime;
  daysAgo: number;
  /** A folder in the home. The default is `shop`. OpenClaw always works in its workspace. */
  project?: string;
  steps: UntimedStep[];
}

/** Not a tool: Claude Code's transcript gets an attachment for it. */
export const ATTACH = "attach";

export function session(
  name: string,
  runtime: Runtime,
  daysAgo: number,
  request: string,
  ...steps: UntimedStep[]
): DemoSession {
  return { name, runtime, daysAgo, steps: [prompt(request), exec("git status --short"), ...steps, reply("Done.")] };
}

export function inProject(project: string, made: DemoSession): DemoSession {
  return { ...made, project };
}

/** A file that the user adds to the conversation. */
export function attach(path: string, content: string): UntimedStep {
  return call(ATTACH, { path, content });
}
