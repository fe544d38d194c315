/** The runner with its built-in collectors and commands. */
export { createRunner, type RunnerOptions } from "./create-runner.ts";
export { collectedFrom } from "./live-collector.ts";
