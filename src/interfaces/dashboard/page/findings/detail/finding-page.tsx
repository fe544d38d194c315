import type { ComponentChildren, JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { ControlStatus, Finding } from "../../../../../contracts/mod.ts";
import { ALLOWED_ADVICE, BLOCKED_ADVICE } from "../../../../../findings/guard-decision.ts";
import type { FleetPage } from "../../../../edge/mod.ts";
import { useIsEdge } from "../../data/session.ts";
import { withQuery } from "../../data/url.ts";
import { type Resource, useResource } from "../../data/use-resource.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { Page, Section, TwoColumns } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { Notice } from "../../ui/notice.tsx";
import { SeverityLabel } from "../../ui/tags.tsx";
import { Time } from "../../ui/time.tsx";
import type { ListedFinding } from "../listed-finding.ts";
import { useShortcuts } from "../triage/keyboard-shortcuts.ts";
import { ShortcutHints } from "../triage/shortcut-hints.tsx";
import { PendingTriageTag, TriageButtons } from "../triage/triage-buttons.tsx";
import { queueTriage, useTriage } from "../triage/use-triage.ts";
import { AddToCaseButton } from "./add-to-case-dialog.tsx";
import { CasesAndActions } from "./cases-and-actions.tsx";
import { FindingProperties } from "./finding-properties.tsx";
import { NoteForm, NotesAndHistory } from "./notes-and-history.tsx";
import { OtherRules, RuleGuidance } from "./rule-guidance.tsx";
import { SuppressButton } from "./suppress-dialog.tsx";
import { FindingTimeline } from "./timeline.tsx";

const PARENT = { label: "Findings", to: "/findings" };

function FindingLayout(props: {
  finding: ListedFinding;
  actions?: JSX.Element;
  children: ComponentChildren;
}): JSX.Element {
  const { finding, actions, children } = props;
  const { apply, shortcuts } = useTriage([finding]);
  useShortcuts(shortcuts);
  const subtitle = (
    <>
      <SeverityLabel severity={finding.severity} /> · <span class="mono">{visible(finding.id)}</span> ·{" "}
      <Time at={finding.last_seen} />
    </>
  );
  return (
    <Page title={visible(finding.title)} parent={PARENT} subtitle={subtitle} actions={actions}>
      <div class="row">
        <TriageButtons apply={apply} current={finding} />
        <PendingTriageTag finding={finding} />
      </div>
      {finding.allowed && <Notice>{ALLOWED_ADVICE}</Notice>}
      {finding.blocked && <Notice tone="good">{BLOCKED_ADVICE}</Notice>}
      {children}
      <ShortcutHints hints={{}} />
    </Page>
  );
}

function FindingPlaceholder({
  resource,
  children,
}: {
  resource: Resource<unknown>;
  children?: JSX.Element;
}): JSX.Element {
  return (
    <Page title="Finding" parent={PARENT}>
      <Loaded resource={resource}>{() => children}</Loaded>
    </Page>
  );
}

function CoreFinding({ id }: { id: string }): JSX.Element {
  const resource = useResource<Finding>(`/findings/${encodeURIComponent(id)}`);
  const finding = resource.data;
  if (!finding) return <FindingPlaceholder resource={resource} />;
  const [mostSevere, ...others] = finding.rule_details;
  // A suppression applies to something that an agent did, so a finding about a package cannot be suppressed.
  const actions = (
    <>
      <AddToCaseButton finding={finding} />
      {!finding.package && <SuppressButton finding={finding} />}
    </>
  );
  const side = (
    <>
      <FindingProperties finding={finding} />
      <CasesAndActions finding={finding} />
    </>
  );
  return (
    <FindingLayout finding={finding} actions={actions}>
      <Loaded resource={resource}>
        {() => (
          <TwoColumns side={side}>
            {mostSevere && (
              <section class="card finding-guidance" aria-label="What it means">
                <RuleGuidance rule={mostSevere} />
              </section>
            )}
            <FindingTimeline finding={finding} />
            {others.length > 0 && <OtherRules rules={others} />}
            <NotesAndHistory finding={finding} />
          </TwoColumns>
        )}
      </Loaded>
    </FindingLayout>
  );
}

function HostedFinding({ id }: { id: string }): JSX.Element {
  const resource = useResource<FleetPage>(withQuery("/findings", { id }));
  const finding = resource.data?.items[0];
  const runner = finding?.runner;
  const status = useResource<ControlStatus>(runner ? withQuery("/control/status", { runner }) : undefined);
  const machine = status.data?.runners[0];
  if (!finding) {
    return (
      <FindingPlaceholder resource={resource}>
        <EmptyState title="Not found">No machine has sent a finding with this ID.</EmptyState>
      </FindingPlaceholder>
    );
  }
  async function save(note: string): Promise<string> {
    await queueTriage(id, { note });
    return "Note queued. It is pending until the machine confirms it";
  }
  return (
    <FindingLayout finding={finding}>
      {machine?.silent && (
        <Notice tone="medium">
          {runner} last reported <Time at={machine.last_heartbeat} />. Triage changes will be applied when it is back
          online.
        </Notice>
      )}
      <Loaded resource={resource}>
        {() => (
          <TwoColumns side={<FindingProperties finding={finding} />}>
            <Section title="What happened">
              <EmptyState
                title={`The full timeline is on ${runner ?? "the machine where this was found"}`}
                command={runner ? `secops findings show ${finding.id}` : undefined}
              >
                The hosted view has only a summary. The prompt, the notes and {counted(finding.evidence_total, "piece")}{" "}
                of evidence stay on that machine.
              </EmptyState>
            </Section>
            <Section title="Send a note to the machine">
              <NoteForm save={save} />
            </Section>
          </TwoColumns>
        )}
      </Loaded>
    </FindingLayout>
  );
}

export function FindingPage({ id }: { id: string }): JSX.Element {
  return useIsEdge() ? <HostedFinding key={id} id={id} /> : <CoreFinding key={id} id={id} />;
}
