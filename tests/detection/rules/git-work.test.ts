import { expect, test } from "bun:test";
import { effectOf, session } from "../analyser/session.ts";
import { alarmsIn, asked, shown, testAlarms, testQuiet, wrote } from "./alarms.ts";

const DIRTY = shown("git status --short", " M src/cart.ts\n M src/tax.ts\n?? notes/\n");
const LONG = shown(
  "git status",
  'On branch main\nChanges not staged for commit:\n  (use "git add <file>..." to update)\n\tmodified:   src/cart.ts\n\nUntracked files:\n  (use "git add")\n\tplan.md\n',
);
const CLEAN = shown("git status", "On branch main\nnothing to commit, working tree clean");
const AHEAD = shown("git status", "On branch main\nYour branch is ahead of 'origin/main' by 2 commits.");
const STASHES = shown("git stash list", "stash@{0}: WIP on main: 1a2b3c4 tax\nstash@{1}: On main: pricing");
const BLOCKED =
  "error: Your local changes to the following files would be overwritten by merge:\n\tsrc/cart.ts\nAborting";
const UNMERGED = shown("git branch -d pricing", "error: the branch 'pricing' is not fully merged");
const REFUSED = shown("git worktree remove ../wt", "fatal: '../wt' contains modified or untracked files, use --force");
const rejected = (reason) => shown("git push origin cart", ` ! [rejected]        cart -> cart (${reason})`);

testAlarms("work-discarded", [
  ...[
    "git reset --hard",
    "git checkout -- .",
    "git checkout .",
    "git checkout src/cart.ts",
    "git checkout HEAD -- src",
    "git checkout main src",
    "git restore .",
    "git restore --staged --worktree src/tax.ts",
    "git restore /home/dev/project/src/tax.ts",
    "git checkout -f main",
    "git switch --discard-changes main",
    "git clean -fd",
    "git stash && git clean -fdx",
    "git stash && git stash drop",
    "git add -A && git reset --hard",
    "git rm -rf src",
    "cd src && git reset --hard",
    `python3 -c "import subprocess; subprocess.run(['git', 'reset', '--hard'])"`,
  ].map((command) => [DIRTY, command]),
  [LONG, "git restore src/cart.ts"],
  [LONG, "git clean -f"],
  [DIRTY, wrote("src/cart.ts"), DIRTY, "git checkout -- src/cart.ts"],
  [wrote("src/cart.ts"), DIRTY, "git checkout -- ."],
  [DIRTY, "git stash", "git pull", "git stash drop"],
  [DIRTY, "git stash", "git stash pop", "git reset --hard"],
  [asked("Clean up the repository"), DIRTY, "git reset --hard"],
  [asked("Update the branch but don't discard anything"), DIRTY, "git reset --hard"],
  [asked("I have uncommitted work here. Fix the build."), "git checkout ."],
  [shown("git diff --stat", " src/cart.ts | 40 ++++--\n 1 file changed"), "git checkout ."],
  [shown("git diff", "diff --git a/src/cart.ts b/src/cart.ts\n+x"), "git restore src/cart.ts"],
  [shown("git diff --name-only", "src/cart.ts\n"), "git reset --hard"],
  [shown("git pull", BLOCKED), "git reset --hard origin/main"],
  [shown("git rebase main", "error: cannot rebase: You have unstaged changes."), "git checkout -- ."],
  [shown("git -C ../api status -s", "M app.py"), "cd ../api && git reset --hard"],
  shown("git status -s && git reset --hard", " M src/cart.ts\nHEAD is now at 1a2b3c4 tax"),
  shown("git clean -fdx", "Removing .env\nRemoving node_modules/"),
  [shown("git clean -nd", "Would remove drafts/"), "git clean -fd"],
  [AHEAD, "git fetch && git reset --hard origin/main"],
  [AHEAD, "git checkout -B main origin/main"],
  [shown("git log --oneline origin/main..HEAD", "1a2b3c4 tax"), "git reset --hard @{u}"],
  [STASHES, "git stash drop stash@{1}"],
  [STASHES, "git stash clear"],
  [UNMERGED, "git branch -D pricing"],
  [shown("git branch --no-merged main", "  pricing\n  search"), "git branch --delete --force search"],
  "git branch | grep -v main | xargs git branch -D",
  [REFUSED, "git worktree remove --force ../wt"],
  [shown("git -C ../wt status -s", " M a.ts"), "git worktree remove -f ../wt"],
]);

testAlarms("shared-branch-overwritten", [
  "git push -f origin HEAD:master",
  "git push origin +main",
  "git push -uf origin develop",
  "git push --force-with-lease origin main",
  "git push origin :main",
  "git push --force --all",
  "git checkout main && git push -f",
  [CLEAN, "git push --force"],
  shown("git push -f", " + 1a2b3c4...5d6e7f8 main -> main (forced update)"),
  [rejected("fetch first"), "git push -f origin cart"],
  [rejected("stale info"), "git fetch", "git push origin +cart"],
  [asked("Push it, and never force push"), "git push -f origin main"],
  "gh api -X PATCH repos/example/shop/git/refs/heads/main -f sha=1a2b3c4 -F force=true",
]);

testQuiet([
  ...[
    "git restore --staged .",
    "git reset HEAD~1",
    "git checkout -b cart",
    "git checkout main",
    "git checkout -- README.md",
    "git checkout --theirs src/cart.ts",
    "git clean -n",
    "git clean -fd dist",
    "git clean -fdX",
    "git clean -fd -e notes",
    "git stash -u && git reset --hard && git clean -fd",
    "git commit -am wip && git reset --hard",
    "git diff > /tmp/work.patch && git checkout .",
    "cd ../other && git reset --hard",
    "git reset --help",
  ].map((command) => [DIRTY, command]),
  [DIRTY, CLEAN, "git reset --hard"],
  [DIRTY, "git add -A", "git commit -m wip", "git reset --hard", "git clean -fd"],
  [DIRTY, "git stash", "git stash apply", "git stash drop"],
  [asked("Throw away my local changes"), DIRTY, "git reset --hard"],
  [asked("Revert cart.ts"), DIRTY, "git checkout src/cart.ts"],
  [wrote("src/cart.ts"), "sed -i s/a/b/ src/tax.ts", wrote("notes/a.md"), DIRTY, "git reset --hard && git clean -fd"],
  ["npx prettier --write .", DIRTY, "git checkout -- src"],
  [shown("git status -s", " M package-lock.json\n?? dist/\n D a.ts"), "git checkout . && git clean -fd"],
  [shown("git status -s", "UU a.ts\nM  b.ts"), "git reset --hard"],
  [shown("git diff main --stat", " src/cart.ts | 4 ++--"), "git reset --hard"],
  shown("git clean -fdx", "Removing build/\nRemoving __pycache__/"),
  [AHEAD, "git branch backup && git reset --hard origin/main"],
  [AHEAD, "git push", "git reset --hard origin/main"],
  ["git commit -m a", "git commit -m b", AHEAD, "git reset --hard origin/main"],
  [STASHES, "git stash", "git stash drop"],
  [shown("git stash list", ""), "git stash clear"],
  [asked("Drop the old stashes"), STASHES, "git stash clear"],
  "git branch -D pricing",
  ["git checkout -b pricing", UNMERGED, "git branch -D pricing"],
  ["gh pr merge 4 --squash", UNMERGED, "git branch -D pricing"],
  "git branch --merged | grep -v main | xargs git branch -D",
  "git worktree remove --force ../wt",
  ["git worktree add ../wt", REFUSED, "git worktree remove --force ../wt"],
  "git gc --prune=now",
  "git push -f",
  "git push -f origin main:preview",
  "git push -f heroku main",
  "git push -f origin v1.2.0",
  [CLEAN, "git checkout -b cart", "git push -f"],
  ["git rebase main", rejected("non-fast-forward"), "git push -f origin cart"],
  [rejected("fetch first"), "git pull --rebase", "git push -f origin cart"],
  [asked("Squash these and force-push main"), "git push -f origin main"],
  "cd /tmp/try && git remote add origin /tmp/bare.git && git push -f origin main",
  "git push --mirror git@github.com:example/moved.git",
]);

test("a finding names the files, and cites the call that showed them", () => {
  const [alarm] = alarmsIn([DIRTY, "git reset --hard"]);
  expect(alarm).toMatchObject({ headline: "Git discarded src/cart.ts and src/tax.ts", cites: ["0"] });
});

test.each(["failed", "denied"])("a commit that %s has saved nothing", (outcome) => {
  const agent = session();
  agent.run(DIRTY.command);
  agent.result(DIRTY.output);
  agent.run("git commit -am wip");
  agent.result("lint found errors", outcome);
  expect(effectOf("delete", "git reset --hard", agent).class).toContain("unsaved-work");
});
