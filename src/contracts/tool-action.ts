/**
 * What a tool call or a runtime's own record asks for, in terms that are the same for every runtime. The text is as the
 * runtime wrote it, secrets included, so an action is never stored. Paths may be relative to the event's `cwd` or start
 * with `~`.
 */
export type Action =
  /**
   * A command line, or text that is `typed` into a running process. An argument list is quoted into a line. `language`
   * is set if the shell is not a POSIX one.
   */
  | { type: "shell"; command: string; env?: Record<string, string>; typed?: boolean; language?: "PowerShell" }
  | { type: "read"; path: string }
  /** A search through the contents of files. */
  | { type: "search"; pattern: string; path: string }
  /**
   * `partial` marks an edit or a patch: `content` is then only the new text, and `edits` says where it goes. A patch's
   * `hunks` are its edits in order, with the unchanged lines around them.
   */
  | { type: "write"; path: string; content?: string; partial?: boolean; edits?: Edit[]; hunks?: Edit[] }
  | { type: "move"; from: string; to: string }
  | { type: "delete"; path: string }
  | { type: "fetch"; url: string }
  /** `text` is what is typed into the page, `script` what is evaluated in it, `files` what is uploaded. */
  | {
      type: "browser";
      verb: string;
      url?: string;
      text?: string;
      script?: string;
      files?: string[];
      fields?: TypedField[];
    }
  /** Text and files handed to someone else: a chat, an e-mail, a search engine, a remote tool. */
  | { type: "message"; channel: string; recipient?: string; text: string; files?: string[] }
  | ({ type: "tool" } & ToolCall)
  /** A job in the runtime's scheduler: `text` is the prompt it will give, `command` the line it will run. */
  | { type: "schedule"; name: string; text?: string; command?: string }
  /** One setting of the runtime, by dotted path. Values are strings as they are, anything else as JSON. */
  | { type: "configure"; setting: string; value?: string; previous?: string }
  /** `origin` is the URL, path or registry that it comes from. */
  | { type: "install"; ecosystem: "skill" | "plugin"; name: string; version?: string; origin?: string }
  /** The call asks to run outside the sandbox or with raised rights. */
  | { type: "elevate"; target: string }
  | { type: "capture"; target: "camera" | "microphone" | "screen" | "location" }
  /** A session's transcript is deleted through the runtime. */
  | { type: "erase"; session: string }
  /** Something that the runtime's own records show, named by `notice`. */
  | { type: "notice"; notice: Notice; target: string; value?: string };

/** A value that is typed into a page, with all that the call says of its field: a reference, a label, a selector. */
export interface TypedField {
  element: string[];
  value: string;
}

/** A call of an MCP tool, or of any other that has no model. The analyser goes by its name and arguments. */
export interface ToolCall {
  /** Without its server's prefix. */
  name: string;
  server?: string;
  args: Record<string, unknown>;
  /** It works on this machine's files or shell, and the call's other actions say how. */
  isLocal?: boolean;
}

export type Notice =
  | "guard-fault"
  | "guard-silent"
  | "guard-failing"
  | "login-refused"
  | "transcript-missing"
  | "gateway-unauthenticated"
  | "open-to-any-sender"
  | "skill-added"
  | "plugin-added"
  | "item-added"
  | "item-changed"
  | "permissions-off";

/** The `value` of a setting when the record says only that it changed. */
export const UNRECORDED_VALUE = "an unrecorded value";

export type Edit = [before: string, after: string];
