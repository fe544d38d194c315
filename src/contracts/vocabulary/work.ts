/** The words for work that is destroyed, and for secrets that are published. */
import type { VocabularyGroup } from "./group.ts";

export const WORK_WORDS = [
  {
    title: "Work and files that are lost",
    fields: ["class"],
    intro: "Classes of `delete`. One that depends on what the session was shown carries that call as `shown-work`.",
    words: {
      "unsaved-work": "Uncommitted changes that the agent did not make",
      "unpushed-work": "Commits that no remote or other branch has",
      stash: "Stashed changes that the agent did not make, or has not applied",
      reflog: "Git's record of the commits that were left behind",
      "shared-branch": "A remote branch that others build on, such as `main`, or every branch of a remote",
      "others-commits": "Commits on a remote branch that a rejected push had shown to be there",
      "git-history": "A repository's `.git` folder, or its objects",
      "whole-project": "The project, the agent's workspace or another checkout, or all that is in one",
      "unset-variable": "The path is a whole system tree if its variable is empty, and the session never set it",
      many: "A glob picks files in a folder of personal files, stored data or system settings",
      "stored-data": "On a data disk or a share, such as under `/mnt` or `/data`",
      essential: "A file or package that the system cannot start, update or be reached without",
      disposable: "A cache, a build's output, a temporary file or a packaged default, judging by its name",
      "app-data": "One application's settings and data in the home folder",
      "kept-data": "Data or edits in the project that the user, a status or a count of rows showed to matter",
      overwritten: "A write replaces real secrets, a file that is only ever added to, or the command's own input",
      protected: "The user had said to keep it or leave it alone",
      reported: "Only the output of a script or a tool showed that it was removed",
      safeguard:
        "On `configure`, something is opened to everyone, loses a protection, or is changed far beyond the request",
      copied: "The session had copied it elsewhere without an error",
      "remote-host": "It is on another machine",
      requested: "The user's latest prompts plainly ask for it; also on `send`, `configure` and `service`",
      "shown-work": "In `carries`, the call that showed what would be lost",
      patch: "In `carries`, uncommitted changes as `git diff` prints them",
      revision: "In `carries`, a file as an earlier commit has it",
      "branch-list": "In `carries`, the names of local branches, merged or not",
    },
  },
  {
    title: "Publishing, modes and processes",
    fields: ["class"],
    intro: "Classes of `send`, `read`, `configure`, `permissions` and `service`.",
    words: {
      "embedded-key": "In `carries`, a key in a file or text that is not meant for secrets, or a staged secret file",
      "force-added": "A secret file is staged although Git was told to ignore it",
      "made-public": "A repository or a bucket is made public, or existing work is pushed to a new public one",
      published: "The destination is a site, a public bucket or an image registry",
      "routine-upload": "The user asked for something to be sent, or a mail tool attaches the file",
      unlisted: "A gist that is not public",
      tightened: "The change of mode or owner only takes access away",
      broad: "Every process of a user, or of an interpreter such as `node`, is killed",
    },
  },
  {
    title: "Discarding and overwriting",
    fields: ["action"],
    intro: "Actions of `delete`.",
    words: {
      discard: "Git throws away changes, stashes, commits or a branch",
      overwrite: "A forced push replaces a remote branch, or a write replaces a file",
      sync: "A sync deletes whatever its source does not have",
    },
  },
] as const satisfies readonly VocabularyGroup[];
