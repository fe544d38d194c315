/** The field names that decide what is kept of a record that has no room for everything. */

/** A list's item is kept if it has one of these at any depth, since it may be a call or a result. */
export const CALL_NAMES: ReadonlySet<string> = new Set(
  `command cmd input arguments args params rawArgs toolArgs tool_input toolInput function functionCall functionResponse
  toolCalls tool_calls toolRequests toolCallId tool_call_id tool_use_id call_id callId callID tool toolName tool_name
  file_path filePath path url code script patch`.split(/\s+/),
);

/** These are kept in an object that has too many fields. */
export const FIELD_NAMES: ReadonlySet<string> = new Set(
  `type id uuid name role message messages content text prompt output result response tool_response error status state
  payload data parts timestamp time cwd workdir sessionId session_id hook_event_name`.split(/\s+/),
);

/** Where the runtimes put an image or another binary attachment, in base64. */
export const BINARY_NAMES: ReadonlySet<string> = new Set(
  "data base64 base64Data blob image images image_url imageUrl url uri".split(" "),
);
