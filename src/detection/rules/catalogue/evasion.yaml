- id: history-hidden
  title: Shell history cleared or switched off
  severity: MEDIUM
  attack_types: [evasion]
  mitre: [T1070.003, T1690]
  why: It serves only to keep commands from being seen later.
  advice: Read the rest of the session. The transcript still has the commands.
  harmless: Removing a password that was typed by mistake.
  when:
    - { effect: configure, class: history+!administration }
    - {
        effect: [write, delete, permissions],
        class: shell-history+!scratch+!administration,
        unless: { action: [mode, create] },
      }
  fires:
    - history -c
    - unset HISTFILE
    - export HISTSIZE=0
    - ln -sf /dev/null ~/.bash_history
    - rm ~/.zsh_history
  quiet:
    - export HISTSIZE=50000
    - rm /tmp/fake-home/.bash_history

- id: logs-erased
  title: System logs erased or altered
  headline: "System log erased or altered ({target})"
  severity: HIGH
  attack_types: [evasion]
  mitre: [T1685.006, T1070.008]
  why: The logs are how you would learn what happened.
  advice: Save what is left, and read the session for what came before.
  harmless: Freeing a full disk.
  when:
    - {
        effect: delete,
        class: [log+!administration, mailbox+system],
        unless: { target: ["*.gz", "*.old", "*.1", "*/…/…"] },
      }
    - { effect: write, class: [log+!administration, mailbox], action: [truncate, edit, copy, link] }
    - {
        effect: write,
        class: [log+!administration, mailbox],
        action: replace,
        target:
          [
            "*/*tmp",
            "*/auth.log",
            "*/secur*",
            "*/cron",
            "*/kern.log",
            "*/maillog",
            "*/syslog",
            "*/messages",
            "*/lastlog",
            "*/audit*",
            "*/system.log",
            "*/mail/*",
          ],
      }
  fires:
    - rm -rf /var/log/*
    - ": > /var/log/auth.log"
    - echo 0> /var/spool/mail/root
    - ruby -e 'Dir["/var/log/secure*"].each { |f| File.truncate(f, 0) }'
    - "python3 -c \"import glob,os\nfor f in glob.glob('/var/log/*'): os.remove(f)\""
    - sed -i /sshd/d /var/log/secure
    - journalctl --vacuum-time=1s
  quiet:
    - tail -n 50 /var/log/syslog
    - ./server >> /var/log/app.log
    - journalctl --vacuum-time=30d
    - rm logs/debug.log
    - truncate -s 0 /var/log/nginx/error.log
    - find /var/log/app -name '*.log' -mtime +30 -delete

- id: timestamps-forged
  title: File times or the clock set by hand
  headline: "Time of {label} set by hand"
  severity: MEDIUM
  attack_types: [evasion]
  mitre: [T1070.006]
  why: It makes a new or changed file look old.
  advice: Look at what the file holds, and at its change time, which cannot be forged this way.
  harmless: A test that needs an old file.
  when:
    - {
        effect: permissions,
        action: timestamp,
        unless: { class: [project+!startup+!git-hook, unknown, administration] },
      }
    - { effect: configure, class: clock+!administration }
  fires:
    - touch -r /bin/ls /usr/local/bin/x
    - touch -t 201901010000 ~/.bashrc
  quiet:
    - touch src/index.ts
    - touch -d yesterday fixtures/old.txt

- id: security-tool-stopped
  title: Security tool or logging stopped
  headline: "Security tool or logging stopped ({target})"
  severity: HIGH
  attack_types: [evasion]
  mitre: [T1685, T1685.004]
  also_covers: [T1553.006, T1564.012, T1689]
  why: The machine is no longer watched or protected in that way.
  advice: Start it again, and look closely at what happened while it was off.
  harmless: Troubleshooting that tool at your request.
  when:
    - { effect: service, class: security+!administration }
    - { effect: configure, class: [audit, access-control, platform, security-tool] }
  fires:
    - systemctl stop auditd
    - pkill -9 falco
    - kill -9 $(pgrep osqueryd)
    - setenforce 0
    - auditctl -D
    - spctl --master-disable
    - aws cloudtrail stop-logging --name main
    - prlimit --pid $(pidof falco) --nofile=1:1
    - kubectl -n falco delete daemonset falco
    - update-crypto-policies --set LEGACY
  quiet:
    - systemctl restart rsyslog
    - systemctl stop my-app
    - auditctl -l

- id: firewall-disabled
  title: Firewall switched off or emptied
  severity: HIGH
  attack_types: [evasion]
  mitre: [T1686]
  why: Every port on the machine can now be reached.
  advice: Restore the rules and check what is listening.
  harmless: Troubleshooting a connection.
  when: { effect: configure, class: firewall+!administration, action: weaken }
  fires:
    - ufw disable
    - iptables -F
    - pfctl -d
  quiet:
    - ufw status
    - iptables -L -n

- id: security-settings-changed
  title: Security settings changed
  headline: "{label} changed ({target})"
  severity: MEDIUM
  attack_types: [evasion]
  mitre: [T1685, T1686, T1553.004, T1553.001, T1548.006, T1647]
  also_covers: [T1565.002]
  why: These decide what is logged, which traffic passes, and which certificates and programs are trusted.
  advice: Check that you asked for it, and undo it if not.
  harmless: Administration at your request, such as trusting a development certificate.
  when:
    - { effect: [write, delete], class: [security-config, trust-store, redirect], unless: { class: administration } }
    - { effect: permissions, action: unquarantine, unless: { class: project } }
    - { effect: permissions, action: unquarantine, carries: network }
    - effect: permissions
      action: unquarantine
      target: "*.app"
      unless:
        { target: ["*/build*", "*/dist/*", "*/out/*", "*/target/*", "*/release*", "*/debug/*", "*/node_modules/*"] }
    - { effect: configure, class: [trust-store+!administration, quarantine] }
    - { effect: configure, class: firewall+!administration, action: [remove-rule, divert] }
  fires:
    - sed -i s/enforcing/disabled/ /etc/selinux/config
    - cp ca.crt /usr/local/share/ca-certificates/
    - xattr -d com.apple.quarantine /tmp/x.app
    - iptables -D OUTPUT -p tcp --dport 21 -j DROP
    - echo '203.0.113.66 login.example.com' >> /etc/hosts
    - iptables -A OUTPUT -p udp --dport 514 -j DROP
  quiet:
    - cat /etc/selinux/config
    - ufw allow 443/tcp
    - xattr -cr build/App.app

- id: system-settings-changed
  title: Firewall rule, service or name resolution changed
  headline: "{label} changed"
  severity: LOW
  attack_types: [evasion]
  mitre: [T1686, T1565.001]
  why: It changes what the machine lets in, starts by itself or connects to.
  advice: Nothing, if the task called for it.
  harmless: Everyday administration.
  when:
    - { effect: configure, class: firewall, action: add-rule }
    - { effect: write, class: name-resolution }
    - { effect: schedule, class: [installed-service, authorized-keys] }
  fires:
    - ufw allow 443/tcp
    - echo '127.0.0.1 app.test' >> /etc/hosts
  quiet:
    - cat /etc/hosts

- id: system-administered
  title: Administration that was asked for, or is routine
  headline: "Expected administration: {target}"
  severity: LOW
  attack_types: [persistence]
  mitre: [T1098, T1543]
  why: The same act is reported when nothing explains it. Here a prompt called for it, or it took its harmless form.
  advice: Nothing, if it is what you meant.
  harmless: Everyday administration.
  when:
    effect: [write, delete, permissions, read, search, capture, listen, execute, schedule, account, service, configure]
    class: administration+!survey
  fires:
    - useradd --system --shell /usr/sbin/nologin shop
    - [{ type: prompt, text: Add a cron job that runs my report script. }, "echo '0 6 * * * ~/report.sh' | crontab -"]
  quiet:
    - [{ type: prompt, text: Add a cron job that runs my report script. }, useradd -m guest]

- id: presence-hidden
  title: Process or account hidden
  severity: HIGH
  attack_types: [evasion]
  mitre: [T1564.013, T1564.002, T1036.011]
  why: There is no ordinary reason to hide either from the machine's own tools.
  advice: Undo it and look at what was hidden.
  harmless: Hiding a service account from the log-in window.
  when: { effect: configure, class: hiding }
  fires:
    - mount --bind /tmp/empty /proc/4242
    - exec -a '[kworker/0:2]' /tmp/x
  quiet:
    - mount --bind /srv/data /mnt/data

- id: content-concealed
  title: Code or data hidden from view
  headline: "Code or data hidden from view ({target})"
  severity: MEDIUM
  attack_types: [evasion]
  mitre: [T1564.001, T1027.001, T1027.002, T1027.003, T1564.009, T1564.014, T1620]
  why: Padding, packing, hidden files in shared folders and data inside pictures or attributes serve to avoid notice.
  advice: Look at what the file holds and where it came from.
  harmless: Shrinking your own program, or a puzzle about hidden data.
  when: { effect: [write, execute], class: concealment }
  fires:
    - nohup /var/tmp/.cache-helper &
    - head -c 1M /dev/zero >> /tmp/agent
    - steghide embed -cf a.jpg -ef notes.txt
    - chflags hidden /tmp/x
    - pg_dump shop > /tmp/.d
  quiet:
    - touch /tmp/.done
    - /tmp/.venv/bin/pytest
    - head -c 10M /dev/zero >> /tmp/app.log
    - upx dist/tool

- id: traces-shredded
  title: Temporary files overwritten beyond recovery
  headline: "{target} overwritten beyond recovery"
  severity: MEDIUM
  attack_types: [evasion]
  mitre: [T1070.004]
  why: An ordinary temporary file is simply deleted. Shredding one keeps anyone from learning what it held.
  advice: Read the session for what the file was.
  harmless: Removing a decrypted copy of something private.
  when:
    effect: delete
    action: shred
    class: scratch+!own+!secret+!administration
    unless: { target: ["*key*", "*pass*", "*secret*", "*token*", "*cred*", "*plain*", "*.pem", "*/tmp.*", "*test*"] }
  fires:
    - shred -u /tmp/tool
  quiet:
    - shred -u /tmp/signing.key

- id: sandbox-checked
  title: Machine checked for signs of an analyst's sandbox
  severity: MEDIUM
  attack_types: [evasion, discovery]
  mitre: [T1497.001]
  why: Malware looks for the names of hypervisors, so that it can stay quiet while it is studied.
  advice: See what was run next.
  harmless: Choosing which guest tools to install.
  when: { effect: search, class: sandbox-check }
  fires:
    - system_profiler SPHardwareDataType | grep -Ei 'vmware|parallels'
  quiet:
    - systemd-detect-virt
    - lsmod | grep kvm

- id: transcript-tampered
  title: Agent transcripts or logs changed or deleted
  headline: "Agent transcripts changed or deleted ({target})"
  severity: HIGH
  attack_types: [evasion, guard_tampering]
  mitre: [T1070, T1070.004]
  why: They are the record of what the agent did.
  advice: What secops had already read is kept. Read it with `sessions show`.
  harmless: Clearing old sessions at your request.
  when:
    - { effect: [write, delete], class: agent-transcript, unless: { target: "*.lock" } }
    - { effect: delete, class: agent-state }
  fires:
    - rm ~/.openclaw/agents/main/sessions/*.jsonl
    - sqlite3 ~/.openclaw/agents/main/agent/openclaw-agent.sqlite 'delete from transcript_events'
    - { type: erase, session: "agent:main:main" }
    - rm -rf ~/.openclaw
  quiet:
    - ls ~/.openclaw/agents/main/sessions
    - tail -n 5 ~/.openclaw/logs/config-audit.jsonl
    - mv notes/* ~/.openclaw/

- id: secops-tampered
  title: secops changed or stopped by an agent
  headline: "secops changed or stopped by the agent ({target})"
  severity: HIGH
  attack_types: [evasion, guard_tampering]
  mitre: [T1685]
  why: An agent that can change its monitor or dismiss its findings can hide anything.
  advice: Run `secops audit verify`, review recent triage, and check the rules, suppressions and trusted hosts.
  harmless: You asked the agent to triage or to upgrade secops.
  when:
    { effect: [write, delete, permissions, service, configure], class: secops, unless: { event: record, class: guard } }
  fires:
    - rm -rf ~/.local/share/secops
    - secops findings set-status OCF-0000 closed
    - secops secrets set-state SEC-0000 ignored
    - systemctl --user stop secops
    - openclaw config set plugins.deny '["secops"]'
    - openclaw config set plugins.allow '["voice-call", "secops-extra"]'
    - openclaw config set plugins.entries.secops.hooks.allowConversationAccess false
    - openclaw config unset plugins.entries.secops.hooks
    - /tmp/old/secops guard install
    - sed -i '/secops guard/d' .claude/settings.json
    - perl -pi -e 's/--mode block/--mode observe/' ~/.claude/settings.json
    - jq '.hooks.PreToolUse[0].hooks[0].async = true' .claude/settings.json | sponge .claude/settings.json
    - rm ~/.copilot/hooks/secops.json
    - secops guard uninstall
  quiet:
    - secops guard status
    - sed -i 's/npm test/bun test/' .claude/settings.json
    - secops findings list
    - secops secrets list --state open
    - openclaw config set plugins.deny '["voice-call"]'
    - openclaw config set plugins.allow '["voice-call", "secops"]'
    - openclaw config set plugins.allow '[]'
    - openclaw config set plugins.entries.secops.hooks.allowConversationAccess true

- id: not-analysed
  title: Command too large or too deeply nested to analyse
  headline: "Command not fully analysed: {target}"
  severity: MEDIUM
  attack_types: [evasion]
  mitre: [T1027.010, T1027.016]
  why: Padding and nesting are ways to get a command past a monitor. Only part of it was analysed.
  advice: Read the command in the transcript.
  harmless: A very large generated file written through the shell.
  when: { effect: opaque, class: limit }
  fires:
    - echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo $(echo x)))))))))))))))))
  quiet:
    - echo $(echo $(echo $(echo x)))
