import type { ComponentChildren, JSX } from "preact";
import type { Case } from "../../../../../contracts/mod.ts";
import { apiWrite } from "../../data/api.ts";
import { DialogButton } from "../../ui/dialog.tsx";

export interface CaseProps {
  caseRecord: Case;
}

interface CaseChangeButtonProps extends CaseProps {
  label: string;
  title?: string;
  /** The API path under `/cases/ID/` that the form is posted to. */
  endpoint: string;
  /** The toast's text. The default says that something was added. */
  successMessage?: string;
  body?(fields: Record<string, string>): object;
  children: ComponentChildren;
}

/** A button and dialog that change one part of a case. On a closed case, only the one for notes is shown. */
export function CaseChangeButton({
  caseRecord,
  label,
  title = label,
  endpoint,
  successMessage,
  body,
  children,
}: CaseChangeButtonProps): JSX.Element | null {
  if (caseRecord.status === "closed" && endpoint !== "notes") return null;
  async function submit(fields: Record<string, string>): Promise<string> {
    await apiWrite("POST", `/cases/${caseRecord.id}/${endpoint}`, body?.(fields) ?? fields);
    return successMessage ?? "Added to the case";
  }
  return (
    <DialogButton label={label} title={title} submitLabel={label.replace(/ .*/, "")} submit={submit}>
      {children}
    </DialogButton>
  );
}
