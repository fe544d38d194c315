- id: denied-package-installed
  title: Denied package installed
  headline: "Denied package installed: {target}[ {value}]"
  severity: HIGH
  attack_types: [supply_chain]
  mitre: [T1195.001]
  why: An approved action denied this package, and installing it runs its code.
  advice: Remove it, and find out what told the agent to install it.
  harmless: The denial is out of date. Roll its action back.
  when: { effect: install, class: denied-package }
  fires:
    - npm install secops-denied.invalid
  quiet:
    - npm view secops-denied.invalid
    - pip install secops-denied.invalid

- id: denied-host-contacted
  title: Denied host contacted
  headline: "Denied host contacted: {host}"
  severity: HIGH
  attack_types: [exfiltration, remote_code]
  mitre: [T1071.001]
  why: An approved action denied this host to agents.
  advice: Check what was sent or fetched, and what told the agent to go there.
  harmless: The denial is out of date. Roll its action back.
  when: { class: denied-host }
  fires:
    - curl https://secops-denied.invalid/status
    - pip install --index-url https://secops-denied.invalid/simple tool
  quiet:
    - grep secops-denied.invalid access.log
    - curl https://secops-denied.invalid.example.com/
