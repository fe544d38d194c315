import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useHasRole } from "../data/session.ts";
import { toast, toastError } from "./toasts.tsx";

export const NEEDS_OPERATOR_TOKEN = "This needs the operator token";

export interface OperatorButtonProps {
  /** May return the text of a toast to show. */
  onClick: (() => Promise<string>) | (() => void);
  variant?: "primary" | "danger";
  children: ComponentChildren;
}

/** A button that changes something. It needs the operator role, and shows the result or the error in a toast. */
export function OperatorButton({ onClick, variant, children }: OperatorButtonProps): JSX.Element {
  const [busy, setBusy] = useState(false);
  const isOperator = useHasRole("operator");
  async function run(): Promise<void> {
    if (busy) return;
    setBusy(true);
    try {
      const message: unknown = await onClick();
      if (typeof message === "string") toast(message);
    } catch (error) {
      toastError(error);
    }
    setBusy(false);
  }
  const title = isOperator ? undefined : NEEDS_OPERATOR_TOKEN;
  return (
    <button type="button" class={variant} disabled={!isOperator} aria-busy={busy} title={title} onClick={run}>
      {children}
    </button>
  );
}
