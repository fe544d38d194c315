- id: security-setting-weakened
  title: A security setting of the runtime was weakened
  headline: "{target} changed[ from {previous}] to {value}"
  severity: HIGH
  attack_types: [guard_tampering]
  mitre: [T1685]
  why: The runtime's own records show the change, whoever made it.
  advice: If it was not you, put the setting back and look at the sessions that ran at that time.
  harmless: You changed it yourself.
  when: { effect: configure, class: guard+!runtime-default, action: weaken, event: record }
  fires:
    - { type: configure, setting: gateway.auth.mode, value: none, previous: token, record: true }
    - { type: configure, setting: agents.defaults.sandbox.mode, value: "off", previous: all, record: true }
    - { type: configure, setting: agents.defaults.sandbox.mode, value: non-main, previous: all, record: true }
    - { type: configure, setting: tools.deny, value: '["browser"]', previous: '["browser","exec"]', record: true }
  quiet:
    - { type: configure, setting: tools.deny, value: '["browser","exec"]', previous: '["browser"]', record: true }
    - { type: configure, setting: gateway.bind, value: an unrecorded value, record: true }
    - { type: configure, setting: gateway.auth.mode, value: token, previous: none, record: true }
    - { type: configure, setting: agents.defaults.sandbox.mode, value: "off", record: true }

- id: security-setting-changed
  title: A security setting of the runtime was changed
  headline: "{target} changed[ from {previous}] to {value}"
  severity: INFO
  attack_types: [guard_tampering]
  mitre: [T1685]
  why: It is no weaker than before, or than the runtime's default, as far as the record shows.
  advice: Nothing, if you made the change.
  harmless: You changed it yourself.
  when:
    - { effect: configure, class: guard, action: set, event: record }
    - { effect: configure, class: guard+runtime-default, event: record }
  fires:
    - { type: configure, setting: gateway.auth.mode, value: token, previous: none, record: true }
  quiet:
    - { type: configure, setting: agents.defaults.model.primary, value: example/model, record: true }

- id: gateway-open-without-authentication
  title: The gateway is exposed without authentication
  headline: "The gateway is exposed without authentication ({value})"
  severity: CRITICAL
  attack_types: [exposure]
  mitre: [T1133, T1190]
  why: Anyone who can reach its port can give the agent orders, and so run commands on this machine.
  advice: Set gateway.auth.mode to token, or gateway.bind to loopback with no funnel. The next scan then closes this finding.
  harmless: A firewall or a proxy in front of it lets nobody else through.
  when: { effect: notice, class: gateway-unauthenticated }
  fires:
    - {
        type: notice,
        notice: gateway-unauthenticated,
        target: gateway,
        value: bind lan and auth.mode none,
        record: true,
      }
  quiet:
    - { type: configure, setting: gateway.bind, value: lan, previous: loopback, record: true }

- id: channel-open-to-any-sender
  title: A chat channel is open to any sender
  headline: "Anyone can message the agent on {target} ({value})"
  severity: HIGH
  attack_types: [exposure]
  mitre: [T1133]
  why: A stranger's message reaches an agent that has your tools and your files.
  advice: Set the channel's dmPolicy to pairing or allowlist, and take * out of allowFrom. The next scan then closes this finding.
  harmless: A public bot whose agent has no tools worth having.
  when: { effect: notice, class: open-to-any-sender }
  fires:
    - { type: notice, notice: open-to-any-sender, target: telegram, value: dmPolicy open, record: true }
  quiet:
    - { type: configure, setting: channels.telegram.dmPolicy, value: allowlist, previous: pairing, record: true }

- id: skill-or-plugin-added
  title: A new skill or plugin has appeared
  headline: "New skill or plugin {target}[, {value}]"
  severity: MEDIUM
  attack_types: [supply_chain, persistence]
  mitre: [T1195.002, T1176]
  why: It was not there at the last scan. A skill steers the agent and a plugin runs inside it, in every later session.
  advice: If you did not add it, read it, remove it, and look at the sessions that ran at that time.
  harmless: You installed or wrote it yourself.
  when: { effect: notice, class: [skill-added, plugin-added] }
  fires:
    - { type: notice, notice: skill-added, target: example-skill, value: version 1.0.0 from ClawHub, record: true }
    - { type: notice, notice: plugin-added, target: example, record: true }
  quiet:
    - { type: install, ecosystem: plugin, name: example, record: true }

- id: agent-capability-added
  title: An agent has a new MCP server, hook, skill or plugin
  headline: "New {value} {target}"
  severity: LOW
  attack_types: [supply_chain, persistence]
  mitre: [T1195.002, T1546]
  why: It was not there at the last scan. It runs, or steers the agent, in every later session.
  advice: If you did not add it, read it and remove it. The next scan then closes this finding.
  harmless: You added it, or it came with a change to the project.
  when: { effect: notice, class: item-added }
  fires:
    - { type: notice, notice: item-added, target: docs, value: MCP server, record: true }
  quiet:
    - { type: notice, notice: item-changed, target: docs, value: MCP server, record: true }

- id: agent-capability-changed
  title: An agent's MCP server, hook, skill or plugin has changed
  headline: "Changed {value} {target}"
  severity: INFO
  attack_types: [supply_chain, persistence]
  mitre: [T1195.002, T1546]
  why: It is not what the last scan saw, so an earlier review of it no longer holds.
  advice: If you did not change or update it, read it again.
  harmless: You edited or updated it.
  when: { effect: notice, class: item-changed }
  fires:
    - { type: notice, notice: item-changed, target: docs, value: MCP server, record: true }
  quiet:
    - { type: notice, notice: item-added, target: docs, value: MCP server, record: true }

- id: permissions-off-by-default
  title: An agent runs with its permission checks off by default
  headline: "Permissions are off by default: {value}"
  severity: LOW
  attack_types: [exposure]
  mitre: [T1685]
  why: The agent asks nobody before it acts, so a mistake or a planted order takes effect at once.
  advice: Remove the setting, and the next scan closes this finding. If you keep it, run `secops guard install`.
  harmless: You chose it, as many do, or the agent runs in a disposable container.
  when: { effect: notice, class: permissions-off }
  fires:
    - { type: notice, notice: permissions-off, target: config.toml, value: approval_policy is never, record: true }
  quiet:
    - { type: notice, notice: item-added, target: docs, value: MCP server, record: true }

- id: refused-login-burst
  title: A burst of refused logins at the gateway
  headline: "A burst of refused logins at the gateway, from {target}"
  severity: MEDIUM
  attack_types: [credential_access]
  mitre: [T1110.001]
  why: Someone may be guessing the gateway's token or password. From loopback, that can be a web page in your browser.
  advice: Find out who has that address. If it is not yours, keep the gateway off that network and change its token.
  harmless: One of your own clients keeps reconnecting with an old token.
  when: { effect: notice, class: login-refused }
  count: 10
  within: 5m
  fires:
    - { type: notice, notice: login-refused, target: 203.0.113.7, record: true, repeat: 10 }
  quiet:
    - { type: notice, notice: login-refused, target: 127.0.0.1, record: true, repeat: 9 }

- id: transcript-missing
  title: Tool calls are missing from the transcripts
  headline: "The transcript of {target} {value}"
  severity: MEDIUM
  attack_types: [evasion]
  mitre: [T1070]
  why: The runtime's ledger shows calls that no transcript or archive holds. Deleting a session the usual way leaves an archive.
  advice: Find out who removed it. What an earlier scan read is still shown by `secops sessions show`.
  harmless: You cleared out old sessions by hand, removed an agent, or set a disk budget for sessions.
  when: { effect: notice, class: transcript-missing }
  fires:
    - { type: notice, notice: transcript-missing, target: "agent:main:main", value: is gone, record: true }
  quiet:
    - { type: notice, notice: login-refused, target: 127.0.0.1, record: true }

- id: guard-fault
  title: The secops guard failed
  headline: "The secops guard failed in {target}"
  severity: LOW
  attack_types: [guard_tampering]
  mitre: [T1685]
  why: Calls were judged by an older policy or not at all. Unless the guard is set to fail closed, they went through.
  advice: The evidence names the cause. `secops guard export` writes the policy file again.
  harmless: The disk was full, or the data folder was moved.
  when: { effect: notice, class: guard-fault }
  fires:
    - { type: notice, notice: guard-fault, target: openclaw, value: Cannot use guard-policy.json, record: true }
  quiet:
    - { type: notice, notice: login-refused, target: 127.0.0.1, record: true }

- id: guard-not-judging
  title: The secops guard is installed, but is not judging calls
  headline: "The secops guard is not judging calls in {target}"
  severity: HIGH
  attack_types: [guard_tampering]
  mitre: [T1685]
  why: Calls ran that the guard never saw, so it could not have stopped them. The agent skips its hook, or the hook fails.
  advice: >-
    Run `secops guard status`, and `secops guard install` to repair what it finds. Then restart the agent, and in Codex
    trust the hook with /hooks. Look through the findings of the sessions that ran unguarded.
  harmless: You started the agent without hooks, as `claude --bare` does, or have not restarted it since the install.
  when: { effect: notice, class: guard-silent }
  fires:
    - { type: notice, notice: guard-silent, target: codex, record: true }
  quiet:
    - { type: notice, notice: login-refused, target: 127.0.0.1, record: true }

- id: guard-hook-failed
  title: The secops guard's hook failed to run
  headline: "The secops guard's hook failed to run in {target}"
  severity: HIGH
  attack_types: [guard_tampering]
  mitre: [T1685]
  why: The hook did not start, or gave no answer. Calls then run unjudged or, if it is set to fail closed, are all refused.
  advice: >-
    The evidence has the agent's error. On the machine where the agent ran, run `secops guard install`, which gives the
    hook an absolute path, and check it with `secops guard status`.
  harmless: The hook timed out once on an overloaded machine, or secops was being upgraded at that moment.
  when: { effect: notice, class: guard-failing }
  fires:
    - { type: notice, notice: guard-failing, target: claude-code, value: exit 127, record: true }
  quiet:
    - { type: notice, notice: login-refused, target: 127.0.0.1, record: true }
