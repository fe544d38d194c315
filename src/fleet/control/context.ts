import type { Statement } from "../../base/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";

/** The machine that a labelled bridge token is held to. */
export interface TokenScope {
  machine: string;
  /** Every machine that has a labelled token. */
  labelledMachines: ReadonlySet<string>;
}

/** What an operator did, as an audit trail records it. */
export interface AuditRecord {
  actor: string;
  action: "command.queued" | "command.canceled" | "runner.renamed";
  subject: string;
  detail: Record<string, unknown>;
}

export interface ControlOptions extends OntologyContext {
  leaseSeconds?: number;
  /** On a core: up to two of its own findings' IDs that start with this. */
  ownFindings?(start: string): string[];
  /** On a core: runs an operator's statements and, if they changed a row, audits the act in the same transaction. */
  commit?(statements: Statement[], audit: AuditRecord): Promise<void>;
}

export type ControlContext = Required<ControlOptions>;
