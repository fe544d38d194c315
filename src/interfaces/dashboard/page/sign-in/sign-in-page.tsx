/** Shown in place of the dashboard until the user has signed in. */
import type { JSX, TargetedSubmitEvent } from "preact";
import { useState } from "preact/hooks";
import { useIsEdge } from "../data/session.ts";
import { Icon } from "../ui/icon.tsx";
import { useDocumentTitle } from "../ui/layout.tsx";
import { Notice } from "../ui/notice.tsx";
import { enterTokens, signInState } from "./sign-in.ts";
import { TokenFields } from "./token-fields.tsx";

export function signInLinkCommand(): string {
  return `secops serve --link${["", "8090"].includes(location.port) ? "" : ` --port ${location.port}`}`;
}

export function SignInPage(): JSX.Element {
  const { state, errorMessage } = signInState.use();
  const isEdge = useIsEdge();
  const title = state === "signed_out" ? "Sign in" : "Unavailable";
  useDocumentTitle(title);
  return (
    <main class="sign-in-page form">
      <span class="brand">
        <Icon name="shield" />
        secops
      </span>
      <h1>{title}</h1>
      {errorMessage && <Notice tone="critical">{errorMessage}</Notice>}
      {state !== "signed_out" && <p class="muted">Retrying…</p>}
      {state === "signed_out" && isEdge && <TokenForm />}
      {state === "signed_out" && !isEdge && (
        <>
          <p class="muted">
            Run this command on the machine where secops is running, then open the link that it prints.
          </p>
          <pre>{signInLinkCommand()}</pre>
        </>
      )}
    </main>
  );
}

function TokenForm(): JSX.Element {
  const [errorMessage, setErrorMessage] = useState<string>();
  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    enterTokens(Object.fromEntries(new FormData(event.currentTarget))).catch((error) => setErrorMessage(error.message));
  }
  return (
    <form class="form" onSubmit={submit}>
      <p class="muted">
        This is the hosted view of all your machines. Your tokens are kept in this browser tab until you close it.
      </p>
      <TokenFields />
      {errorMessage && <Notice tone="critical">{errorMessage}</Notice>}
      <button type="submit" class="primary">
        Sign in
      </button>
    </form>
  );
}
