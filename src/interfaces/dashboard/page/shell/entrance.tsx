/** What stands in for the page until someone has signed in. */
import type { JSX, TargetedSubmitEvent } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useIsEdge } from "../data/session.ts";
import { Notice } from "../ui/states.tsx";
import { Icon } from "./icon.tsx";
import { enterTokens, entrance } from "./sign-in.ts";
import { TokenFields } from "./tokens.tsx";

export function linkCommand(): string {
  return `secops serve --link${["", "8090"].includes(location.port) ? "" : ` --port ${location.port}`}`;
}

export function Entrance(): JSX.Element {
  const { state, refusal } = entrance.use();
  const isEdge = useIsEdge();
  const title = state === "out" ? "Sign in" : "Unavailable";
  useEffect(() => {
    document.title = `${title} · secops`;
  }, [title]);
  return (
    <main class="shell-entrance form">
      <span class="shell-brand">
        <Icon name="shield" />
        secops
      </span>
      <h1>{title}</h1>
      {refusal && <Notice tone="critical">{refusal}</Notice>}
      {state !== "out" && <p class="muted">Trying again.</p>}
      {state === "out" && isEdge && <TokenForm />}
      {state === "out" && !isEdge && (
        <>
          <p class="muted">Run this on the core's machine, and open the link that it prints.</p>
          <pre>{linkCommand()}</pre>
        </>
      )}
    </main>
  );
}

function TokenForm(): JSX.Element {
  const [refusal, setRefusal] = useState<string>();
  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    enterTokens(Object.fromEntries(new FormData(event.currentTarget))).catch((error) => setRefusal(error.message));
  }
  return (
    <form class="form" onSubmit={submit}>
      <p class="muted">This is the hosted view of a fleet. Tokens stay in this tab, until you close it.</p>
      <TokenFields />
      {refusal && <Notice tone="critical">{refusal}</Notice>}
      <button type="submit" class="primary">
        Sign in
      </button>
    </form>
  );
}
