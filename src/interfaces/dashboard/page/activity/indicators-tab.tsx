import type { JSX, TargetedEvent, TargetedSubmitEvent } from "preact";
import { useId, useState } from "preact/hooks";
import { messageOf } from "../../../../base/errors.ts";
import type { IndicatorsResult } from "../../../../contracts/mod.ts";
import { apiAsk } from "../data/api.ts";
import { signal } from "../data/signal.ts";
import { Notice } from "../ui/notice.tsx";
import { ActivityLayout } from "./activity-layout.tsx";
import { IndicatorResults } from "./indicator-results.tsx";

const EXAMPLE = "files.example.net\n203.0.113.7\nnpm:left-pad@1.3.0\n~/.aws/credentials";

/** Too long for the URL, and kept so that Back from a session returns to the answer. */
const check = signal<{ list: string; result?: IndicatorsResult; errorMessage?: string }>({ list: "" });

export function IndicatorsTab(): JSX.Element {
  const id = useId();
  const { list, result, errorMessage } = check.use();
  const [busy, setBusy] = useState(false);
  async function run(read: string | Promise<string>): Promise<void> {
    setBusy(true);
    try {
      const text = await read;
      check.set({ list: text });
      const answer = await apiAsk<IndicatorsResult>("/activity/indicators", { list: text });
      // An answer about a list that has been edited since would mislead.
      if (check.get().list === text) check.set({ list: text, result: answer });
    } catch (error) {
      check.set({ list: check.get().list, errorMessage: messageOf(error) });
    }
    setBusy(false);
  }
  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    run(list);
  }
  function choose({ currentTarget }: TargetedEvent<HTMLInputElement>): void {
    const file = currentTarget.files?.[0];
    if (file) run(file.arrayBuffer().then(decode));
    currentTarget.value = "";
  }
  return (
    <ActivityLayout>
      <form class="form" onSubmit={submit}>
        <div class="field">
          <label for={id}>Domains, addresses, URLs, packages or paths, one on each line</label>
          <textarea
            id={id}
            class="mono"
            rows={6}
            placeholder={EXAMPLE}
            spellcheck={false}
            required
            value={list}
            onInput={(event) => check.set({ list: event.currentTarget.value })}
          />
        </div>
        <div class="row">
          <button type="submit" class="primary" disabled={busy} aria-busy={busy}>
            Check all stored calls
          </button>
          <label class="button">
            Choose a file
            <input type="file" class="visually-hidden" onChange={choose} />
          </label>
          <span class="muted">
            In a terminal: <code>secops activity indicators FILE</code>
          </span>
        </div>
      </form>
      {errorMessage && <Notice tone="critical">{errorMessage}</Notice>}
      {result && <IndicatorResults result={result} />}
    </ActivityLayout>
  );
}

/** PowerShell and Excel save text as UTF-16, with a byte order mark. */
function decode(bytes: ArrayBuffer): string {
  const [first, second] = new Uint8Array(bytes);
  return new TextDecoder(first === 0xff && second === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}
