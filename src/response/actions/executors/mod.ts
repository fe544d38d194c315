/** The actions that reach outside the store. */
import { holdDeployment, requireApprovals } from "../by-hand.ts";
import type { Executor } from "../executor.ts";
import { runArtifact } from "./artifact/run-artifact.ts";
import { disclose } from "./disclose/disclose.ts";
import { publish } from "./publish/publish.ts";
import { quarantine } from "./quarantine/quarantine.ts";

export const EXECUTORS: Executor[] = [publish, disclose, quarantine, runArtifact, holdDeployment, requireApprovals];
export { sandboxCommand } from "./artifact/command.ts";
