import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Command, CommandKind, ControlStatus } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { navigate } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { DISPOSITION_KEYS, STATUS_KEYS } from "../findings/triage/keyboard-shortcuts.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { Field, SelectField } from "../ui/form-fields.tsx";
import { humanize } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { COMMAND_DESCRIPTIONS } from "./command-descriptions.ts";

async function queueCommand({ kind, runner, ...payload }: Record<string, string>): Promise<string> {
  const command = await apiWrite<Command>("POST", "/control/commands", { kind, runner, payload });
  navigate("/automation/commands");
  return `Command queued: ${humanize(command.kind).toLowerCase()}`;
}

export function QueueCommandButton(): JSX.Element {
  return (
    <DialogButton
      label="Queue a command"
      variant="primary"
      title="Queue a command"
      submitLabel="Queue"
      submit={queueCommand}
    >
      <CommandFields />
    </DialogButton>
  );
}

/** Warns when no runner is available to pick up a command. */
export function NoActiveRunnerNotice({ status }: { status: ControlStatus | undefined }): JSX.Element | null {
  if (!status || status.runner_count > status.silent_count) return null;
  return (
    <Notice tone="medium">
      {status.runner_count === 0 ? "No runner has reported yet" : "All runners have stopped reporting"}, so queued
      commands will wait until <code>secops runner</code> is started.
    </Notice>
  );
}

function CommandFields(): JSX.Element {
  const [kind, setKind] = useState<CommandKind>("run_cycle");
  const { data: status } = useResource<ControlStatus>("/control/status");
  const runners =
    status?.runners.map(({ runner, silent }) => [runner, silent ? `${runner} (not reporting)` : runner] as const) ?? [];
  return (
    <>
      <NoActiveRunnerNotice status={status} />
      <SelectField
        name="kind"
        label="Kind"
        options={Object.keys(COMMAND_DESCRIPTIONS).map((option) => [option, humanize(option)])}
        value={kind}
        onChange={(value) => setKind(value as CommandKind)}
      >
        <p class="muted">{COMMAND_DESCRIPTIONS[kind]}</p>
      </SelectField>
      {kind === "research_package" && <Field name="package" label="Package, such as pkg:npm:left-pad" required />}
      {kind === "triage" ? (
        <>
          <Field name="finding" label="Finding ID" required />
          <Field name="status" options={Object.keys(STATUS_KEYS)} />
          <Field name="disposition" options={Object.keys(DISPOSITION_KEYS)} />
          <Field name="note" multiline />
        </>
      ) : (
        <SelectField name="runner" label="Runner" options={[["", "First available runner"], ...runners]} />
      )}
    </>
  );
}
