import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { ExposedSecret, SecretChange, SecretState } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { useHasRole } from "../data/session.ts";
import { humanize } from "../ui/format.ts";
import { NEEDS_OPERATOR_TOKEN } from "../ui/operator-button.tsx";
import { toast, toastError } from "../ui/toasts.tsx";
import { secretLabel } from "./secret-labels.tsx";

export const STATES: SecretState[] = ["open", "rotated", "ignored"];

/** Each state has a button that never moves, so the second click of a double click changes nothing. */
export function StateButtons(props: { secret: ExposedSecret; onMarked?(state: SecretState): void }): JSX.Element {
  const { secret, onMarked } = props;
  const isOperator = useHasRole("operator");
  const busy = useRef(false);
  async function mark(state: SecretState, { detail: clicks }: MouseEvent): Promise<void> {
    if (busy.current || clicks > 1 || state === secret.state) return;
    busy.current = true;
    try {
      await apiWrite<SecretChange>("PATCH", `/secrets/${secret.id}`, { state });
      onMarked?.(state);
      toast(`${secretLabel(secret)}, ${secret.id}, is now marked ${state}`);
    } catch (error) {
      toastError(error);
    }
    busy.current = false;
  }
  return (
    <div class="row">
      <span class="muted">Mark as</span>
      <fieldset class="button-group" disabled={!isOperator} title={isOperator ? undefined : NEEDS_OPERATOR_TOKEN}>
        <legend class="visually-hidden">State of {secret.id}</legend>
        {STATES.map((state) => (
          <button
            key={state}
            type="button"
            aria-pressed={state === secret.state}
            onClick={(event) => mark(state, event)}
          >
            {humanize(state)}
          </button>
        ))}
      </fieldset>
    </div>
  );
}
