/** What people have said and done about a finding. */
import type { JSX, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import type { Finding, FindingChange } from "../../../../contracts/mod.ts";
import { write } from "../data/request.ts";
import { useCan } from "../data/session.ts";
import { Section } from "../ui/layout.tsx";
import { Time, words } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { toast } from "../ui/toasts.tsx";
import { Folded } from "./text.tsx";

/** `save` returns the words of the toast. A refusal keeps what was typed. */
export function NoteForm({ save }: { save(text: string): Promise<string> }): JSX.Element {
  const [text, setText] = useState("");
  const [state, setState] = useState<{ busy?: boolean; refusal?: string }>({});
  const allowed = useCan("operator");
  async function send(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (state.busy || !text.trim()) return;
    setState({ busy: true });
    try {
      toast(await save(text));
      setText((now) => (now === text ? "" : now));
      setState({});
    } catch (error) {
      setState({ refusal: (error as Error).message });
    }
  }
  return (
    <form class="section" onSubmit={send}>
      <textarea
        aria-label="Note"
        placeholder={allowed ? "Leave a note…" : "A note needs the operator token"}
        rows={2}
        disabled={!allowed}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
        }}
      />
      {state.refusal && <Notice tone="critical">{state.refusal}</Notice>}
      <div class="row end">
        <button type="submit" disabled={!text.trim()} aria-busy={state.busy}>
          Add note
        </button>
      </div>
    </form>
  );
}

function inWords({ action, from, to }: FindingChange): string {
  if (action === "created") return "opened the finding";
  if (action === "note") return "left a note";
  return `changed the ${action} from ${words(`${from} to ${to}`).toLowerCase()}`;
}

export function Activity({ finding: { id, history, notes } }: { finding: Finding }): JSX.Element {
  // Each note has its line in the history, in the same order.
  const unread = [...notes];
  async function save(text: string): Promise<string> {
    await write("POST", `/findings/${id}/notes`, { text });
    return "Note added";
  }
  return (
    <Section title="Notes and history">
      <ol class="finding-activity">
        {history.map((change, at) => {
          const note = change.action === "note" && unread.shift();
          return (
            <li key={at}>
              <span class="muted">
                <strong>{visible(change.actor)}</strong> {inWords(change)} · <Time at={change.time} />
              </span>
              {note && <Folded text={note.text} />}
            </li>
          );
        })}
      </ol>
      <NoteForm save={save} />
    </Section>
  );
}
