/** The actions that reach outside the store. */
import type { Executor } from "../executor.ts";
import { runArtifact } from "./artifact/run-artifact.ts";
import { quarantine } from "./quarantine/quarantine.ts";

export const EXECUTORS: Executor[] = [quarantine, runArtifact];
