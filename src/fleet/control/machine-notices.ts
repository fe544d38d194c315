import type { Acknowledged, MachineNotices } from "../../contracts/mod.ts";

const IDENTITY = {
  reinstalled:
    "it reports from another data folder than before, as after a reinstall. Its earlier findings are still listed, " +
    "though its own counts may leave them out",
  shared_name:
    "two data folders take turns to report under this name, so its status and commands are mixed up. Give each " +
    "machine its own name or token label",
};

export interface DescribedNotice {
  clause: string;
  acknowledged?: Acknowledged | undefined;
}

/** A clause for each notice about who a machine is and what it owns. */
export function describeMachineNotices({ identity, refused }: MachineNotices): DescribedNotice[] {
  const notices = identity ? [{ clause: IDENTITY[identity.kind], acknowledged: identity.acknowledged }] : [];
  if (!refused) return notices;
  const clause =
    `what it sent about ${refused.id} was refused, because ${refused.owner} reported that first. Either they share ` +
    "a transcript or a data folder, or one of them is claiming the other's records";
  return [...notices, { clause, acknowledged: refused.acknowledged }];
}
