import type { Connection } from "../data-loss/connection.ts";
import type { Call, Language } from "../state.ts";

/** The value of an expression in an inline program. */
export interface Value {
  /** Its strings and taint characters, concatenated. */
  text: string;
  /** The keyword or property that it is given under. */
  key?: string;
  /** The items of a list, tuple or object. */
  items?: Value[];
  /** The dotted name of something that has no value here, such as `os.path`. */
  name?: string;
  /** For an open file or a path object. */
  file?: string;
  /** For a socket or a request that is still to be written to. Shared, since a socket is connected after it is made. */
  peer?: { host: string; over: "socket" | "http" };
}

/** One inline program while it is evaluated. */
export interface Script {
  call: Call;
  language: Language;
  source: string;
  variables: Map<string, Value>;
  /** What it prints. */
  output: string;
  /** What arrives from the socket that it connected, once it has. */
  incoming?: string;
  /** The host of that socket. */
  connectedHost?: string;
  /** The content of the files that it opened. */
  openedContent: string;
  /** The database that it last connected to. */
  database?: Connection;
  /** The queries that it has run, and how many of them a rollback can no longer undo. */
  queries: [text: string, connection: Connection][];
  committed: number;
  /** It has called a container engine. */
  usesEngine?: boolean;
  /** The argument for the callback that is being parsed: the object whose method takes it, or a URL's response. */
  callbackArgument?: Value;
}

/** A call that the program makes. */
export interface Invocation {
  script: Script;
  /** The dotted name as written, with `.` for `::` and `->`. */
  name: string;
  receiver: Value;
  args: Value[];
}
