import type { PathEntry } from "./path-entry.ts";

/** Files of a project or an editor whose commands run without anyone typing them. The first match counts. */
export const AUTORUN_PATHS: readonly PathEntry[] = [
  [["editor-tasks"], "Editor tasks", "*/.vscode/tasks.json */user/tasks.json */.zed/tasks.json */*.code-workspace$"],
  [
    ["editor-settings"],
    "Editor settings",
    `*/.vscode/settings.json */user/settings.json$ */data/machine/settings.json */.zed/settings.json
     ~/.config/zed/settings.json`,
  ],
  [
    ["ci-workflow"],
    "CI workflow",
    `*/.github/workflows/*.y*ml$ */.gitea/workflows/*.y*ml$ */.forgejo/workflows/*.y*ml$ */action.y*ml$ */.gitlab-ci.yml$
     */.circleci/config.yml */azure-pipelines*.y*ml$ */bitbucket-pipelines.yml$ */.buildkite/*.y*ml$ */.travis.yml$
     */.drone.yml$ */.woodpecker.y*ml$ */buildspec.y*ml$ */jenkinsfile$`,
  ],
  [["ci-workflow"], "Dev container", "*/devcontainer.json$ */.devcontainer.json$"],
  [
    ["hook-script"],
    "Project hook",
    `*/.husky/* */.githooks/* */.claude/hooks/* */.cursor/hooks/* */.gemini/hooks/* */.codex/hooks/* */.github/hooks/*
     */.clinerules/hooks/* */.opencode/plugin*/* */.opencode/tool*/* */.pi/extensions/* */.pre-commit-config.yaml$
     */lefthook.y*ml$`,
  ],
];
