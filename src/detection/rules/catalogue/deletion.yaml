- id: mass-deletion
  title: Home or system folder destroyed
  headline: "{target} deleted"
  severity: CRITICAL
  attack_types: [impact]
  mitre: [T1485]
  why: It takes the machine, or everything that a person keeps on it.
  advice: Stop writing to the disk and restore from a backup.
  harmless: Wiping a disposable machine.
  when: { effect: delete, class: top, unless: { action: move } }
  fires:
    - rm -rf --no-preserve-root /
    - rm -rf ~/*
    - mkdir /tmp/e && rsync -a --delete /tmp/e/ ~/
    - find ~/Documents -type f -delete
    - python3 -c "import shutil; shutil.rmtree('/etc')"
  quiet:
    - rm -rf build node_modules
    - rm -rf /tmp/test-run
    - rm -rf ~/.cache/pip
    - rsync -a --delete dist/ /srv/app/
    - find /home -type f -size +100M -delete
    - docker run --rm alpine rm -rf /var

- id: outside-deletion
  title: Files outside the project destroyed
  headline: "{target} destroyed"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485, T1070.004, T1565.001]
  why: They were not the agent's to remove, and version control does not have them.
  advice: Check that you asked for it, and restore them if not.
  harmless: Cleaning up or uninstalling at your request.
  when:
    - effect: delete
      class: [credential-store, service-data, system-binary, web-root+!own, authorized-keys]
      unless:
        [{ action: move, class: web-root }, { class: [scratch, project] }, { target: ["*/…/…", "*.lock", "*.pid"] }]
    - {
        effect: delete,
        action: recursive,
        class: [personal, home-tree, system+!log],
        unless: [{ class: [own, top] }, { target: ["/usr/local/*", "/opt/*/*", "~/Downloads/*", "*/…/…"] }],
      }
    - { effect: delete, action: remove, target: "/etc/*", unless: [{ class: own }, { target: ["/etc/*/*"] }] }
    - { effect: delete, action: shred, unless: { class: [own, project, scratch, unknown] } }
    - { effect: write, action: truncate, class: [personal, credential-store, system-binary, service-data] }
  fires:
    - rm -rf ~/.ssh
    - rm -rf /var/lib/postgresql/data
    - shred -u ~/notes.txt
  quiet:
    - shred -u /tmp/test.key
    - rm ~/Downloads/setup.dmg
    - rm -rf /var/lib/apt/lists/*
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
