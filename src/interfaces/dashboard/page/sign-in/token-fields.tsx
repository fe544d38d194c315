/** The token fields of the edge's sign-in page, and the dialog for adding tokens later. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { session } from "../data/session.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { humanize } from "../ui/format.ts";
import { enterTokens, TOKEN_ROLES } from "./sign-in.ts";

const TOKEN_PURPOSES = {
  read: "view all machines",
  intelligence: "view risk scores",
  operator: "triage and queue commands",
};

export function TokenFields(): JSX.Element {
  const { tokens } = session.use();
  return (
    <>
      {TOKEN_ROLES.map((role) => (
        <div key={role} class="field">
          <label for={`token-${role}`}>
            {humanize(role)} token, to {TOKEN_PURPOSES[role]}
          </label>
          <input
            id={`token-${role}`}
            name={role}
            type="password"
            autocomplete="off"
            required={role === "read" && !tokens.read}
            placeholder={tokens[role] ? "Already entered" : role === "read" ? undefined : "Optional"}
          />
        </div>
      ))}
    </>
  );
}

export function TokensButton(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const submit = (typed: Record<string, string>): Promise<string> => enterTokens(typed).then(() => "Tokens accepted");
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Tokens
      </button>
      {isOpen && (
        <FormDialog title="Tokens" submitLabel="Use tokens" submit={submit} close={() => setOpen(false)}>
          <TokenFields />
        </FormDialog>
      )}
    </>
  );
}
