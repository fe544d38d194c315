import type { ComponentChildren, JSX } from "preact";
import type { Case } from "../../../../contracts/mod.ts";
import { write } from "../data/request.ts";
import { Ask } from "../ui/controls.tsx";

export interface OfCase {
  of: Case;
}

interface ChangeProps extends OfCase {
  label: string;
  title?: string;
  /** The route under the case that takes it. */
  part: string;
  /** The words of the toast, unless something was added. */
  done?: string;
  body?(fields: Record<string, string>): object;
  children: ComponentChildren;
}

/** A button that changes one part of a case. A closed case takes only notes. */
export function Change({ of, label, title = label, part, done, body, children }: ChangeProps): JSX.Element | null {
  if (of.status === "closed" && part !== "notes") return null;
  async function submit(fields: Record<string, string>): Promise<string> {
    await write("POST", `/cases/${of.id}/${part}`, body?.(fields) ?? fields);
    return done ?? "Added to the case";
  }
  return (
    <Ask label={label} title={title} verb={label.replace(/ .*/, "")} submit={submit}>
      {children}
    </Ask>
  );
}
