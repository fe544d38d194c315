/** What changes something. Each needs the operator's role, and says what came of it. */
import type { ComponentChildren, JSX, TargetedSubmitEvent } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useCan } from "../data/session.ts";
import { words } from "./marks.tsx";
import { Notice } from "./states.tsx";
import { toast } from "./toasts.tsx";

interface ActProps {
  /** Returns the words of the toast, if there is to be one. */
  act: (() => Promise<string>) | (() => void);
  look?: "primary" | "danger";
  children: ComponentChildren;
}

export function Act({ act, look, children }: ActProps): JSX.Element {
  const [busy, setBusy] = useState(false);
  const allowed = useCan("operator");
  async function run(): Promise<void> {
    if (busy) return;
    setBusy(true);
    try {
      const said: unknown = await act();
      if (typeof said === "string") toast(said);
    } catch (error) {
      toast((error as Error).message, "critical");
    }
    setBusy(false);
  }
  const title = allowed ? undefined : "This needs the operator token";
  return (
    <button type="button" class={look} disabled={!allowed} aria-busy={busy} title={title} onClick={run}>
      {children}
    </button>
  );
}

export interface DialogProps {
  title: string;
  /** The label of the button that submits it. */
  verb: string;
  /** Is given the fields that are not empty, and returns the words of the toast. A refusal keeps what was typed. */
  submit(fields: Record<string, string>): Promise<string>;
  close(): void;
  children: ComponentChildren;
}

export function Dialog({ title, verb, submit, close, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [state, setState] = useState<{ busy?: boolean; refusal?: string }>({});
  useLayoutEffect(() => dialog.current?.showModal(), []);
  async function send(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const fields = [...new FormData(event.currentTarget)].map(([name, value]) => [name, `${value}`.trim()]);
    setState({ busy: true });
    try {
      toast(await submit(Object.fromEntries(fields.filter(([, value]) => value))));
      dialog.current?.close();
    } catch (error) {
      setState({ refusal: (error as Error).message });
    }
  }
  return (
    <dialog ref={dialog} onClose={close} aria-label={title}>
      <form class="form" onSubmit={send}>
        <h2>{title}</h2>
        {children}
        {state.refusal && <Notice tone="critical">{state.refusal}</Notice>}
        <div class="row end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={state.busy}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/** A button that opens a dialog. */
export function Ask(props: Omit<DialogProps, "close"> & Pick<ActProps, "look"> & { label: string }): JSX.Element {
  const { label, look, ...dialog } = props;
  const [open, setOpen] = useState(false);
  return (
    <>
      <Act look={look} act={() => setOpen(true)}>
        {label}
      </Act>
      {open && <Dialog {...dialog} close={() => setOpen(false)} />}
    </>
  );
}

interface FieldProps {
  name: string;
  label?: string;
  initial?: string | null | undefined;
  required?: boolean;
  /** With these it is a choice. */
  options?: readonly string[];
  long?: boolean;
}

export function Field({ name, label = words(name), initial, required, options, long }: FieldProps): JSX.Element {
  const common = { id: useId(), name, required };
  const text = { ...common, defaultValue: initial ?? "" };
  return (
    <div class="field">
      <label for={common.id}>{label}</label>
      {!options && (long ? <textarea {...text} rows={4} /> : <input {...text} autocomplete="off" />)}
      {options && (
        <select {...common}>
          {(required ? options : ["", ...options]).map((option) => (
            <option key={option} value={option} selected={option === initial}>
              {words(option) || "Not set"}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}
