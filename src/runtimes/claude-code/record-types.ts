/** The types of record that hold no call and no prompt. `call-started` and `api-request-blob` repeat other records. */
export const BOOKKEEPING_TYPES: ReadonlySet<unknown> = new Set(
  `agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-resumed api-request-route
  api-request-shape artifact-autoreact-ledger artifact-comment-monitor atis-latch attribution-snapshot bridge-session
  call-started content-replacement continued-in cost-state custom-title data-flow-incomplete data-flow-records
  declined-call denial-counts derived-from dev-mods ended-by-model file-history-delta file-history-snapshot
  fork-context-ref fork-request frame-link history-suppression host-row hybrid-organization isolation-latch last-prompt
  marble-origami-commit marble-origami-reset marble-origami-snapshot memory-mode mode observer-ref permission-mode pr-link progress
  queue-operation relocated repl-mode resume-head session-owner speculation-accept summary system tag task-summary
  tools-used worktree-state`.split(/\s+/),
);
