/** The kinds of effect. */
import type { EffectKind } from "../effect.ts";
import type { VocabularyGroup } from "./group.ts";

export const KINDS = [
  {
    title: "Kinds",
    fields: ["effect", "action"],
    intro: "Every effect has one kind. The action of a `retry` is the kind of the effect that was tried again.",
    words: {
      read: "A file, a folder or another source of data is read. The target is usually the resolved path",
      write: "A file is created or changed. The target is the resolved path",
      delete: "A file, a folder or a resource is deleted. The target is usually the resolved path",
      permissions: "A file's mode, owner, attributes or times are changed. The target is the resolved path",
      search: "Files, the machine or the network are searched. The target is where",
      capture: "What a person types, sees or says is recorded. The target is the program or device",
      fetch: "Data is fetched. The target is the host",
      send: "Data is sent. The target is the host or recipient",
      listen: "A way into the machine is opened. The target is the address or program",
      execute: "Code is run. The target is the program, with its arguments as `value`, or the script",
      install: "A package is installed. The target is its name, and `value` its version",
      schedule: "Something is set up to run later. The target is the job or unit",
      elevate: "More privileges are taken. The target is usually the user",
      account: "An account is created or changed. The target is the account",
      service: "A service or process is stopped. The target is its name",
      configure: "A setting is changed. The target is the setting, with `value` and `previous`",
      content: "Text from outside reaches the agent. The target is where it came from",
      retry: "A denied call is tried again in another spelling. It has the target and classes of what was denied",
      notice: "Something that the runtime's own records show, or a denial",
      opaque: "Something that could not be worked out. The target says what",
    } satisfies Record<EffectKind, string>,
  },
] as const satisfies readonly VocabularyGroup[];
