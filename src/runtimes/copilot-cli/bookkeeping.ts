/**
 * The types of session event that hold no call or prompt of their own. `external_tool.*` and `permission.*`
 * repeat a call, and the second has secrets whole that the model saw masked.
 */
export const BOOKKEEPING_TYPES = new Set<unknown>(
  `abort assistant.fusion_phase_completed assistant.fusion_phase_failed assistant.intent assistant.message_delta
  assistant.reasoning assistant.reasoning_delta assistant.turn_end assistant.turn_start assistant.usage
  external_tool.completed external_tool.requested human_response.recorded
  mcp.oauth_recovery_completed pending_messages.modified permission.assentDetected permission.carriedForward
  permission.completed permission.contextualAuthorization permission.messageAuthorization
  permission.messageAuthorizationDegraded permission.messageAuthorizationRead permission.requested
  session.auto_mode_resolved session.autopilot_objective_changed session.binary_asset session.canvas.recorded
  session.canvas.removed session.compaction_complete session.compaction_start session.completion_receipt
  session.context_cleared session.error session.fusion_change_checkpoint session.fusion_commit_started
  session.fusion_completed session.fusion_handoff session.fusion_resolved session.fusion_route_failed session.handoff
  session.idle session.mode_changed session.mode_notice_delivered session.model_deselected session.permission_recovery
  session.plan_changed session.remote_steerable_changed session.request_body_compression_disabled
  session.schedule_cancelled session.schedule_created session.schedule_rearmed session.session_limits_changed
  session.shutdown session.snapshot_rewind session.task_complete session.title_changed session.truncation
  session.usage_checkpoint session.usage_info session.usage_record session.warning session.workspace_file_changed
  skill.context_delivered skill.context_delivered_ref skill.invoked_ref subagent.completed subagent.configured
  subagent.deselected subagent.failed subagent.selected subagent.started system.message tool.execution_partial_result
  tool.execution_progress tool_search.activated`.split(/\s+/),
);
