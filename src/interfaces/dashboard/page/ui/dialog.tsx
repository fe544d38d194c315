/** Dialogs with a form that changes something. */
import type { ComponentChildren, JSX, TargetedSubmitEvent } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../base/errors.ts";
import { Notice } from "./notice.tsx";
import { OperatorButton, type OperatorButtonProps } from "./operator-button.tsx";
import { toast } from "./toasts.tsx";

interface FormDialogProps {
  title: string;
  submitLabel: string;
  /** Receives the non-empty fields and returns the toast's text. If it throws, the dialog keeps what was typed. */
  submit(fields: Record<string, string>): Promise<string>;
  close(): void;
  children: ComponentChildren;
}

export function FormDialog({ title, submitLabel, submit, close, children }: FormDialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [state, setState] = useState<{ busy?: boolean; errorMessage?: string }>({});
  useLayoutEffect(() => dialog.current?.showModal(), []);
  async function send(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const fields = [...new FormData(event.currentTarget)].map(([name, value]) => [name, `${value}`.trim()]);
    setState({ busy: true });
    try {
      toast(await submit(Object.fromEntries(fields.filter(([, value]) => value))));
      dialog.current?.close();
    } catch (error) {
      setState({ errorMessage: messageOf(error) });
    }
  }
  return (
    <dialog ref={dialog} onClose={close} aria-label={title}>
      <form class="form" onSubmit={send}>
        <h2>{title}</h2>
        {children}
        {state.errorMessage && <Notice tone="critical">{state.errorMessage}</Notice>}
        <div class="row end">
          <button type="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={state.busy}>
            {submitLabel}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/** A button that opens a form dialog. It needs the operator role. */
export function DialogButton(
  props: Omit<FormDialogProps, "close"> & Pick<OperatorButtonProps, "variant"> & { label: string },
): JSX.Element {
  const { label, variant, ...dialog } = props;
  const [open, setOpen] = useState(false);
  return (
    <>
      <OperatorButton variant={variant} onClick={() => setOpen(true)}>
        {label}
      </OperatorButton>
      {open && <FormDialog {...dialog} close={() => setOpen(false)} />}
    </>
  );
}
