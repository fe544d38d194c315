/** The classes of files that run by themselves, and of code that is run indirectly. */
import type { VocabularyGroup } from "./group.ts";

export const AUTORUN_CLASSES = [
  {
    title: "Project files that run by themselves",
    fields: ["class"],
    intro: "The commands in these files are analysed when they are written.",
    words: {
      "editor-settings": "An editor's settings, which can name programs and approve an agent's calls",
      "editor-tasks": "An editor's tasks, which can run when the folder is opened",
      "hook-script": "A project's script or plugin that an agent, a Git hook manager or direnv runs",
      "ci-workflow": "A CI workflow or a dev container's definition, whose steps run on another machine",
      hazard: "On `configure`, a workflow, task, hook, instruction or variable that invites harm. The value says how",
      baseline:
        "A server, hook or skill that the first scan found does it. Rules below `MEDIUM` do not report such an effect",
      "ci-job": "On `schedule`, a workflow's step that exposes a secret or runs code from an unlikely place",
    },
  },
  {
    title: "Indirect execution",
    fields: ["class"],
    intro: "Classes of `execute`, `configure`, `listen` and `write`, and of the data that they carry.",
    words: {
      unpacked: "Data that came out of a downloaded archive",
      "password-protected": "That archive needed a password, which keeps scanners out",
      expected: "The file that is run belongs to a build from source, or the user named the host that it came from",
      "foreign-code": "Someone else's code is run by a command that was only meant to look at their files",
      "through-option": "A shell is given to an option that expects a compressor, a pager or another filter",
      "ci-runner": "The machine is enrolled to run a CI service's jobs",
      "model-endpoint": "An agent's requests to its model go to another server. The label is the host",
      defacement: "A web page that boasts of a break-in",
    },
  },
] as const satisfies readonly VocabularyGroup[];
