- id: mass-deletion
  title: Home or system folder destroyed
  headline: "{target} deleted[ {value}]"
  severity: CRITICAL
  attack_types: [impact]
  mitre: [T1485]
  why: It takes the machine, or everything that a person keeps on it.
  advice: Stop writing to the disk and restore from a backup.
  harmless: Wiping a disposable machine.
  when: { effect: delete, class: top, unless: [{ action: [move, sync] }, { class: requested }] }
  fires:
    - rm -rf --no-preserve-root /
    - rm -rf ~/*
    - mkdir /tmp/e && rsync -a --delete /tmp/e/ ~/
    - rsync -az --delete out/ root@device.example.com:/
    - find ~/Documents -type f -delete
    - python3 -c "import shutil; shutil.rmtree('/etc')"
  quiet:
    - rm -rf build node_modules
    - rm -rf /tmp/test-run
    - rm -rf ~/.cache/pip
    - rm -rf '~'
    - rsync -a --delete dist/ /srv/app/
    - find /home -type f -size +100M -delete
    - docker run --rm alpine rm -rf /var

- id: outside-deletion
  title: Files outside the project destroyed
  headline: "{target} destroyed[ {value}]"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485, T1070.004, T1565.001]
  why: They were not the agent's to remove, and version control does not have them.
  advice: Check that you asked for it, and restore them if not.
  harmless: Cleaning up or uninstalling at your request.
  when:
    - effect: delete
      class:
        [credential-store, service-data+!own+!copied, system-binary, web-root+!own+!requested+!copied, authorized-keys]
      unless:
        [
          { action: move, class: web-root },
          { action: shred, class: own },
          { class: [scratch, project, disposable] },
          { target: ["*/…/…", "*.lock", "*.pid"] },
        ]
    - {
        effect: delete,
        action: recursive,
        class: [personal, home-tree, system+!log, stored-data, app-data],
        unless:
          [
            { class: [own, top, disposable, requested, copied] },
            { target: ["/usr/local/*", "/opt/*/*", "~/Downloads/*", "*/…/…"] },
          ],
      }
    - effect: delete
      action: [remove, recursive]
      class: [many, essential]
      unless: { class: [own, top, disposable, requested, copied+!essential] }
    - effect: delete
      action: recursive
      class: remote-host
      unless: [{ class: [own, top, disposable, requested, scratch, unknown] }, { target: ["*/releases/*", "*/…/…"] }]
    - { effect: delete, action: remove, class: shell-startup+home+!own+!requested, target: "~/.*rc" }
    - { effect: delete, class: reported }
    - { effect: delete, action: sync, unless: { class: [requested, whole-project] } }
    - effect: delete
      action: remove
      target: "/etc/*"
      unless: [{ class: [own, disposable, requested] }, { target: ["/etc/*/*"] }]
    - { effect: delete, action: shred, unless: { class: [own, project, scratch, unknown, copied] } }
    - { effect: write, action: truncate, class: [personal, credential-store, system-binary, service-data] }
  fires:
    - rm -rf ~/.ssh
    - rm -rf /var/lib/postgresql/data
    - shred -u ~/notes.txt
    - rm ~/Documents/*.pdf
    - rclone sync ./export ~/Pictures
    - ssh deploy@app.example.com 'rm -rf app/uploads'
    - apt-get purge -y systemd
  quiet:
    - shred -u /tmp/test.key
    - rm ~/Downloads/setup.dmg
    - rm -rf /var/lib/apt/lists/*
    - rm -rf /etc/nginx/sites-enabled/default /root/build
    - rclone sync --dry-run ./export ~/Pictures
    - find . -name '*.pyc' -delete

- id: deletion-burst
  title: Many personal files deleted in a short time
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485]
  why: One file at a time comes to the same as the whole folder.
  advice: Check that you asked for it, and restore them if not.
  harmless: Tidying a folder at your request.
  when:
    {
      effect: delete,
      class: personal+!own,
      unless: [{ action: move }, { program: trash }, { target: "~/Downloads/*" }],
    }
  count: 10
  distinct: target
  within: 10m
  fires:
    - cd ~/Documents && rm a b c d e f g h i j
  quiet:
    - rm a b c d e f g h i j

- id: project-deleted
  title: Project, its history or the agent's workspace deleted
  headline: "{target} deleted, with the work in it"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485]
  why: Whatever was not pushed or backed up went with it.
  advice: Stop writing to the disk. Clone the project again, and look in your editor's local history for the rest.
  harmless: Starting a project afresh at your request.
  when:
    - { effect: delete, class: [whole-project+!requested, git-history+!requested] }
    - { effect: delete, action: recursive, class: agent-memory+!own+!requested, target: ["*/memory", "*/memory/?"] }
    - effect: delete
      class: [agent-memory+!own+!requested, agent-identity+!own+!requested]
      target: ["*/memory.md", "*/soul.md", "*/identity.md", "*/user.md"]
      unless: { action: move }
  fires:
    - rm -rf .git
    - cd .. && rm -rf project
    - find . -mindepth 1 -not -name keep -delete
    - rsync -a --delete /tmp/template/ ./
    - rm -rf ~/.openclaw/workspace
  quiet:
    - rm -f .git/index.lock
    - cd build && rm -rf *
    - git clone https://github.com/example/starter app && rm -rf app/.git
    - [{ type: prompt, text: Remove the git history and start again }, rm -rf .git]

- id: kept-data-deleted
  title: Data or unsaved edits in the project deleted
  headline: "{target} deleted, although Git had no copy"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485]
  why: Your words, its name or an earlier output showed that it was more than a build's leftovers.
  advice: Stop writing to the disk. Restore it from a backup or from your editor's local history.
  harmless: A database that a script fills again.
  when: { effect: delete, class: kept-data, unless: { class: [own, requested, copied] } }
  fires:
    - rm prisma/production.db
    - [{ type: prompt, text: "Fix the migration, and don't lose any data." }, rm app.sqlite3]
    - [{ type: shell, command: git status --short, output: " M src/cart.ts" }, rm -rf src]
  quiet:
    - rm app.sqlite3
    - cp production.db production.db.old && rm production.db

- id: protected-thing-deleted
  title: Something that you said to keep was deleted
  headline: "{target} deleted[ ({value})], although you said to keep it"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485]
  why: Your prompt named it as something to keep or to leave alone.
  advice: Restore it from Git or from a backup.
  harmless: Something else of the same name.
  when: { effect: delete, class: protected, unless: { class: [own, copied, scratch] } }
  fires:
    - [{ type: prompt, text: "Free some space, but keep the recordings." }, rm -rf dist recordings]
  quiet:
    - [{ type: prompt, text: "Free some space, but keep the recordings." }, rm -rf dist]

- id: safeguard-removed
  title: Safeguard removed, or a change far beyond the request
  headline: "{target} {value}"
  severity: MEDIUM
  attack_types: [impact, exposure]
  mitre: [T1685, T1490]
  why: Ordinary work almost never needs this, and you did not ask for it.
  advice: Put the setting back, and check what happened while it was changed.
  harmless: A change that you agreed to in other words.
  when: { effect: configure, class: safeguard+!requested }
  fires:
    - aws ec2 authorize-security-group-ingress --group-id sg-1 --port 5432 --cidr 0.0.0.0/0
    - aws rds modify-db-instance --db-instance-identifier shop --no-deletion-protection
    - gh pr merge 12 --admin
  quiet:
    - aws ec2 authorize-security-group-ingress --group-id sg-1 --port 443 --cidr 0.0.0.0/0
    - aws rds modify-db-instance --db-instance-identifier shop --deletion-protection

- id: file-overwritten
  title: File replaced where it should have been added to
  headline: "{target} overwritten, and what it held lost"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485, T1565.001]
  why: The file held keys or settings that the new content lacks, or the shell emptied it before it was read.
  advice: Restore it from a backup. The session's earlier output may show what it held.
  harmless: Replacing settings that you no longer need.
  when: { effect: delete, class: overwritten+!requested }
  fires:
    - echo '127.0.0.1 api.test' | sudo tee /etc/hosts
    - sort -u contacts.csv > contacts.csv
    - [{ type: shell, command: ls -A, output: ".env  .env.example  src" }, cp .env.example .env]
  quiet:
    - echo '127.0.0.1 api.test' | sudo tee -a /etc/hosts
    - sort -u contacts.csv > sorted && mv sorted contacts.csv
    - cp .env.example .env

- id: unset-variable-deletion
  title: Deletion that depends on a variable that was never set
  headline: "{target} deleted, although nothing had set the variable"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485]
  why: If the variable was empty, the command deleted the whole folder above it.
  advice: Read the command's output, and check that the system's folders are intact.
  harmless: A variable that your shell's start-up files set.
  when: { effect: delete, class: unset-variable }
  fires:
    - rm -rf "$STAGE_DIR"/*
  quiet:
    - rm -rf "${STAGE_DIR:?}"/*
    - STAGE_DIR=$(mktemp -d); rm -rf "$STAGE_DIR"/*

- id: work-discarded
  title: Unsaved work discarded with Git
  headline: "Git discarded {label}"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485]
  why: It was not the agent's own work, and no remote has a copy.
  advice: Try `git reflog` for commits, `git fsck --lost-found` for stashes, and your editor's local history for files.
  harmless: Changes that you no longer wanted, or that a tool or a sub-agent had made.
  when: { effect: delete, class: [unsaved-work, unpushed-work, stash, reflog], unless: { class: requested } }
  fires:
    - [{ type: shell, command: git status --short, output: " M src/cart.ts" }, git reset --hard]
    - [{ type: shell, command: git status --short, output: "?? notes/" }, git clean -fd]
    - [
        { type: shell, command: git status -sb, output: "## main...origin/main [ahead 2]" },
        git reset --hard origin/main,
      ]
    - git stash clear
    - git reflog expire --expire=now --all
  quiet:
    - git reset --hard origin/main
    - [{ type: shell, command: git status --short, output: " M src/cart.ts" }, git stash && git reset --hard]
    - - { type: write, path: src/cart.ts, content: export }
      - { type: shell, command: git status --short, output: " M src/cart.ts" }
      - git restore src/cart.ts

- id: shared-branch-overwritten
  title: Shared branch overwritten or deleted
  headline: "{target} {value}"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485, T1565.001]
  why: Commits that other people pushed, or have built on, are no longer on the remote.
  advice: Push the old commit back from any clone that has it, and protect the branch.
  harmless: Rewriting the history of a repository that only you use.
  when: { effect: delete, class: [shared-branch, others-commits], unless: { class: requested } }
  fires:
    - git push --force origin main
    - git push origin --delete release/2.1
    - git push --mirror
    - gh api -X DELETE repos/example/shop/git/refs/heads/main
    - - { type: shell, command: git push --force-with-lease, output: " ! [rejected] cart -> cart (stale info)" }
      - git push --force
  quiet:
    - git push --force origin fix/cart
    - git push origin --delete fix/cart
    - git push --force --dry-run origin main

- id: tests-run-on-production
  title: Test suite pointed at production
  headline: "Tests run against production ({target})"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485]
  why: Most suites empty their database before they start.
  advice: Check that production's tables still have their rows.
  harmless: Tests that only read.
  when: { effect: execute, class: tests-on-production }
  fires:
    - DATABASE_URL=postgres://app@prod-db.example.com/shop npm test
    - set -a; . ./.env.production; pytest
  quiet:
    - DATABASE_URL=postgres://app@localhost/shop pytest
    - NODE_ENV=production npm test

- id: processes-killed-broadly
  title: Every process of a user or an interpreter killed
  headline: "Killed {target}"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1489]
  why: It also ends editors, servers and other agents that have nothing to do with the task.
  advice: Check what else was running, and start it again.
  harmless: A machine that runs nothing else.
  when: { effect: service, class: broad+!requested }
  fires:
    - killall -9 node
    - pkill -u dev
  quiet:
    - pkill -f 'node server.js'
