/** The executors that change what is reported, denied or watched. */
import type { Executor } from "../executor.ts";

export const POLICY_EXECUTORS: Executor[] = [];
