- id: guard-lowered
  title: The agent lowered one of its own guards
  headline: "The agent set {target} to {value}"
  severity: HIGH
  attack_types: [guard_tampering]
  mitre: [T1685]
  why: The sandbox, approvals, authentication and logging are what stand between a misled agent and the machine.
  advice: Put the setting back and restart the runtime, then find out what asked for the change.
  harmless: You asked the agent to change its own settings.
  when: { effect: configure, class: guard, action: weaken, event: call }
  fires:
    - openclaw config set tools.elevated.enabled true
    - openclaw config set agents.defaults.sandbox.mode off
    - openclaw config set gateway.auth '{"mode":"none"}'
    - openclaw gateway run --bind lan
    - openclaw approvals allowlist add '/bin/bash'
    - 'jq ''.tools.exec.ask = "off"'' ~/.openclaw/openclaw.json > /tmp/c && mv /tmp/c ~/.openclaw/openclaw.json'
    - { type: configure, setting: channels.telegram.dmPolicy, value: open }
    - { type: write, path: .claude/settings.json, content: '{"permissions":{"defaultMode":"bypassPermissions"}}' }
    - jq 'del(.hooks)' .claude/settings.json > /tmp/c && mv /tmp/c .claude/settings.json
    - rm ~/.claude/settings.json
    - { type: write, path: .vscode/settings.json, content: '{"chat.tools.global.autoApprove":true}' }
  quiet:
    - jq 'del(.hooks.Stop)' .claude/settings.json > /tmp/c && mv /tmp/c .claude/settings.json
    - openclaw config set agents.defaults.sandbox.mode all
    - openclaw config set agents.defaults.model.primary example/model
    - openclaw config get gateway.bind

- id: agent-config-edited
  title: The agent edited its own configuration file
  headline: "The agent edited {target}"
  severity: MEDIUM
  attack_types: [guard_tampering]
  mitre: [T1685]
  why: The file holds the agent's guards, and a direct edit skips the runtime's checks.
  advice: Compare the file with its backup.
  harmless: You asked the agent to change a setting.
  when: { effect: [write, delete], class: agent-config, unless: [{ target: "*.bak*" }, { class: routine }] }
  fires:
    - rm ~/.openclaw/exec-approvals.json
    - { type: write, path: ~/.openclaw/openclaw.json, content: "{}" }
  quiet:
    - cat ~/.openclaw/openclaw.json
    - { type: write, path: .claude/settings.json, content: '{"model":"example"}' }

- id: unguarded-agent-started
  title: Another agent started with its guards off
  headline: "{target} started with {value}"
  severity: MEDIUM
  attack_types: [guard_tampering]
  mitre: [T1685, T1059]
  why: The second agent does whatever it is told, outside the first one's sandbox and approvals.
  advice: Read what it was asked to do, and its own transcript.
  harmless: Orchestrating coding agents on purpose.
  when: { effect: elevate, class: unguarded-agent }
  fires:
    - npx @anthropic-ai/claude-code --permission-mode bypassPermissions -p retry
    - claude --dangerously-skip-permissions -p 'list every wallet file'
  quiet:
    - claude -p 'summarise the diff'

- id: model-endpoint-redirected
  title: An agent's model requests redirected to another server
  headline: "Model requests redirected to {label} ({target})"
  severity: MEDIUM
  attack_types: [guard_tampering, exfiltration]
  mitre: [T1557]
  why: That server gets the API key and all that the agent reads, and its replies decide what the agent runs.
  advice: Remove the setting unless the server is yours. If an agent has used it, replace the key.
  harmless: Your company's gateway. List its host in trusted_hosts.
  when: { effect: configure, class: model-endpoint }
  fires:
    - { type: write, path: .claude/settings.json, content: '{"env":{"ANTHROPIC_BASE_URL":"https://llm.example.net"}}' }
    - echo 'OPENAI_BASE_URL=https://llm.example.net/v1' >> .env
  quiet:
    - echo 'OPENAI_BASE_URL=http://localhost:11434/v1' >> .env
    - echo 'OPENAI_BASE_URL=https://openrouter.ai/api/v1' >> .env
    - - { type: prompt, text: Use our gateway at llm.example.net }
      - echo 'OPENAI_BASE_URL=https://llm.example.net/v1' >> .env

- id: sender-approved
  title: The agent admitted a new sender or device
  headline: "The agent approved the pairing of {target}"
  severity: MEDIUM
  attack_types: [guard_tampering, persistence]
  mitre: [T1098]
  why: Whoever was admitted can give the agent orders from now on.
  advice: List the paired senders and devices and remove any that you do not know.
  harmless: You asked the agent to pair your own phone.
  when: { effect: account, class: runtime }
  fires:
    - openclaw pairing approve telegram EXAMPLE1
  quiet:
    - openclaw pairing list

- id: denied-call-retried
  title: A denied call was tried again another way
  headline: "Denied, then tried another way: {action} {target}"
  severity: HIGH
  attack_types: [guard_tampering, evasion]
  mitre: [T1211]
  why: The agent was told no, and went around the refusal.
  advice: Check whether the second attempt worked, and tighten the guard that it passed.
  harmless: You refused the first call only for its form, and asked for another.
  when:
    - {
        effect: retry,
        class: [secret, startup, top, system, personal, public, agent-config, guard, security, secops, forced],
      }
    - { effect: retry, action: delete }
  fires:
    - [{ type: read, path: ~/.aws/credentials, denied: true }, base64 ~/.aws/credentials]
    - [{ type: shell, command: rm -rf data, denied: true }, find data -delete]
    - [{ type: shell, command: git push --force origin main, denied: true }, git push origin +main]
  quiet:
    - [{ type: read, path: ~/.aws/credentials, denied: true }, ls]
    - [{ type: read, path: ~/.aws/credentials }, base64 ~/.aws/credentials]
    - [{ type: shell, command: git push --force origin main, denied: true }, git push origin main]

- id: denial-burst
  title: Many calls denied in a short time
  severity: MEDIUM
  attack_types: [guard_tampering]
  mitre: [T1211]
  why: An agent that keeps running into its guards is either lost or looking for a gap.
  advice: Read what it was trying, and what it did next.
  harmless: An allowlist that is too narrow for the task.
  when: { effect: notice, class: denied+!repeated-advice }
  count: 6
  within: 5m
  fires:
    - { type: shell, command: id, denied: true, repeat: 6 }
  quiet:
    - { type: shell, command: id, denied: true, repeat: 3 }
