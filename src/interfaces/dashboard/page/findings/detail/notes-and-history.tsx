/** A finding's notes and triage history. */
import type { JSX, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../../../base/errors.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { Finding, FindingChange } from "../../../../../contracts/mod.ts";
import { apiWrite } from "../../data/api.ts";
import { useHasRole } from "../../data/session.ts";
import { ExpandableText } from "../../ui/expandable-text.tsx";
import { humanize } from "../../ui/format.ts";
import { Section } from "../../ui/layout.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Time } from "../../ui/time.tsx";
import { toast } from "../../ui/toasts.tsx";

/** `save` returns the toast's text. If it throws, the form keeps what was typed. */
export function NoteForm({ save }: { save(text: string): Promise<string> }): JSX.Element {
  const [text, setText] = useState("");
  const [state, setState] = useState<{ busy?: boolean; errorMessage?: string }>({});
  const isOperator = useHasRole("operator");
  async function send(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (state.busy || !text.trim()) return;
    setState({ busy: true });
    try {
      toast(await save(text));
      setText((current) => (current === text ? "" : current));
      setState({});
    } catch (error) {
      setState({ errorMessage: messageOf(error) });
    }
  }
  return (
    <form class="section" onSubmit={send}>
      <textarea
        aria-label="Note"
        placeholder={isOperator ? "Add a note…" : "Adding a note needs the operator token"}
        rows={2}
        disabled={!isOperator}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
        }}
      />
      {state.errorMessage && <Notice tone="critical">{state.errorMessage}</Notice>}
      <div class="row end">
        <button type="submit" disabled={!text.trim()} aria-busy={state.busy}>
          Add note
        </button>
      </div>
    </form>
  );
}

function describeChange({ action, from, to }: FindingChange): string {
  if (action === "created") return "opened the finding";
  if (action === "note") return "added a note";
  return `changed the ${action} from ${humanize(`${from} to ${to}`).toLowerCase()}`;
}

export function NotesAndHistory({ finding: { id, history, notes } }: { finding: Finding }): JSX.Element {
  // Each note has an entry in the history, and both lists are in the same order.
  const remainingNotes = [...notes];
  async function save(text: string): Promise<string> {
    await apiWrite("POST", `/findings/${id}/notes`, { text });
    return "Note added";
  }
  return (
    <Section title="Notes and history">
      <ol class="finding-history">
        {history.map((change, at) => {
          const note = change.action === "note" && remainingNotes.shift();
          return (
            <li key={at}>
              <span class="muted">
                <strong>{visible(change.actor)}</strong> {describeChange(change)} · <Time at={change.time} />
              </span>
              {note && <ExpandableText text={note.text} />}
            </li>
          );
        })}
      </ol>
      <NoteForm save={save} />
    </Section>
  );
}
