/** The actions that reach outside the store. */
import type { Executor } from "../executor.ts";

export const EXECUTORS: Executor[] = [];
