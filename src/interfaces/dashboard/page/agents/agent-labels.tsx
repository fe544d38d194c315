import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Agent } from "../../../../contracts/mod.ts";
import { countSessionsOff, mayHideFlags } from "../../../../findings/agents/session-modes.ts";
import { Notice } from "../ui/notice.tsx";
import { Tag } from "../ui/tags.tsx";

/** Where the permissions are off, since an agent's latest mode alone may not show it. */
function describePermissionsOff(agent: Agent): string {
  const { modes } = agent;
  const settings = modes.filter(({ kind, off }) => kind === "permission" && off);
  const projects = new Set(settings.flatMap(({ project }) => project ?? []));
  const sessions = countSessionsOff(agent);
  const places = [
    settings.some(({ project }) => project === null) && "by default",
    projects.size > 0 && `in ${counted(projects.size, "project")}`,
    modes.some(({ kind, off }) => kind === "exception" && off) && "by a rule",
    sessions > 0 && `in ${counted(sessions, "session")}`,
  ];
  return places.filter(Boolean).join(", ") || "by default";
}

export function AgentTags({ agent }: { agent: Agent }): JSX.Element {
  return (
    <>
      {!agent.watched && <Tag tone="medium">Not watched</Tag>}{" "}
      {agent.permissions_off && (
        <span>
          <Tag tone="high">Permissions off</Tag> {describePermissionsOff(agent)}
        </span>
      )}
      {!agent.permissions_off && countSessionsOff(agent) > 0 && (
        <span>Permissions were off in {counted(countSessionsOff(agent), "earlier session")}</span>
      )}
      {mayHideFlags(agent) && (
        <span>
          <Tag>Flags not seen</Tag> its sessions record no mode
        </span>
      )}
    </>
  );
}

/** What is missing from the picture of these agents. */
export function AgentGaps({ agents }: { agents: Agent[] }): JSX.Element | null {
  const gaps = agents.flatMap(({ name, problem, unread }) => [
    ...(problem ? [`${name} is not watched: ${problem}`] : []),
    ...unread.map(({ file, reason }) => `${name}: ${file}: ${reason}`),
  ]);
  if (gaps.length === 0) return null;
  return (
    <Notice tone="medium">
      <strong>What could not be read</strong>
      <ul class="text-list">
        {gaps.map((gap) => (
          <li key={gap}>{visible(gap)}</li>
        ))}
      </ul>
    </Notice>
  );
}
