import type { Statement } from "../../base/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";

/** A bridge token with a label may only act for the machine of that name. */
export interface TokenScope {
  machine: string;
  /** Every machine that has a labelled token. */
  labelledMachines: ReadonlySet<string>;
}

/** An operator's change, as the audit trail records it. */
export interface AuditRecord {
  actor: string;
  action: "command.queued" | "command.canceled" | "runner.renamed" | "runner.retired" | "runner.acknowledged";
  subject: string;
  detail: Record<string, unknown>;
}

export interface ControlOptions extends OntologyContext {
  leaseSeconds?: number;
  /** Only on a core: the first few IDs of its own findings that start with this prefix. */
  ownFindings?(prefix: string): string[];
  /** Only on a core: the source under which it projects its own machine's records. */
  localSource?: string | null;
  /** Only on the edge: of these runners, each given with its asset, those whose records are plainly not all here. */
  findLacking?(assets: Record<string, string>): Promise<string[]>;
  /** Only on a core: runs the statements and, if they changed a row, audits that in the same transaction. */
  commit?(statements: Statement[], audit: AuditRecord): Promise<void>;
}

export type ControlContext = Required<ControlOptions>;
