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
  quiet:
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
