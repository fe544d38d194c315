/** What the server's thread and the intake's thread say to each other. Plain data only. */
import type { ProblemCode } from "../../base/mod.ts";
import type { ConfigFlags, Environment } from "../../base/settings/mod.ts";
import type { OtlpBody } from "../../runtimes/mod.ts";

/** Followed by the sender's name, it is the locator of an exported event, and its place among the sources. */
export const EXPORT_PLACE = "OTLP from ";

export interface IntakeJob {
  task: "intake";
  location: ConfigFlags;
  env: Environment;
}

export interface ExportRequest {
  body: OtlpBody;
  /** The name of the token's holder. */
  sender: string;
  /** In epoch milliseconds. */
  deadline: number;
}

/** The request is on the disk, apart from the records that were `rejected`. */
export interface Receipt {
  rejected: number;
  /** What the sender should know, or empty. */
  message: string;
}

export type IntakeResponse = { receipt: Receipt } | { code: ProblemCode; message: string };

export type ToIntake = { id: number; request: ExportRequest } | "stop";
export type FromIntake = { id: number; response: IntakeResponse } | { warning: string };
