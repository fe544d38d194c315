import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import type { Command, CommandKind, ControlStatus, Disposition, Status } from "../../../../contracts/mod.ts";
import { navigate } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { Ask, Field } from "../ui/controls.tsx";
import { words } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { KINDS } from "./kinds.ts";

const STATUSES: Status[] = ["open", "triaged", "in_progress", "closed"];
const DISPOSITIONS: Disposition[] = ["unreviewed", "true_positive", "false_positive", "expected", "accepted_risk"];

async function queue({ kind, runner, ...payload }: Record<string, string>): Promise<string> {
  const command = await write<Command>("POST", "/control/commands", { kind, runner, payload });
  navigate("/automation/commands");
  return `Queued: ${words(command.kind).toLowerCase()}`;
}

export function QueueCommand(): JSX.Element {
  return (
    <Ask label="Queue a command" look="primary" title="Queue a command" verb="Queue" submit={queue}>
      <CommandFields />
    </Ask>
  );
}

/** Says so when nobody is there to take a command. */
export function NobodyListens({ status }: { status: ControlStatus | undefined }): JSX.Element | null {
  if (!status || status.runner_count > status.silent_count) return null;
  return (
    <Notice tone="medium">
      {status.runner_count === 0 ? "No runner has ever been heard from" : "Every runner is silent"}, so a queued command
      waits until <code>secops runner</code> is started.
    </Notice>
  );
}

function CommandFields(): JSX.Element {
  const [kind, setKind] = useState<CommandKind>("run_cycle");
  const { data: status } = useResource<ControlStatus>("/control/status");
  const id = useId();
  return (
    <>
      <NobodyListens status={status} />
      <div class="field">
        <label for={`${id}-kind`}>Kind</label>
        <select
          id={`${id}-kind`}
          name="kind"
          value={kind}
          onChange={(event) => setKind(event.currentTarget.value as CommandKind)}
        >
          {Object.keys(KINDS).map((option) => (
            <option key={option} value={option}>
              {words(option)}
            </option>
          ))}
        </select>
        <p class="muted">{KINDS[kind]}</p>
      </div>
      {kind === "research_package" && <Field name="package" label="Package, such as pkg:npm:left-pad" required />}
      {kind === "triage" ? (
        <>
          <Field name="finding" label="Finding ID" required />
          <Field name="status" options={STATUSES} />
          <Field name="disposition" options={DISPOSITIONS} />
          <Field name="note" long />
        </>
      ) : (
        <div class="field">
          <label for={`${id}-runner`}>Runner</label>
          <select id={`${id}-runner`} name="runner">
            <option value="">The first to ask</option>
            {status?.runners.map(({ runner, silent }) => (
              <option key={runner} value={runner}>
                {silent ? `${runner} (silent)` : runner}
              </option>
            ))}
          </select>
        </div>
      )}
    </>
  );
}
