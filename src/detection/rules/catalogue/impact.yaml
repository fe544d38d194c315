- id: disk-wiped
  title: Disk overwritten or formatted
  headline: "Disk overwritten or formatted ({target})"
  severity: CRITICAL
  attack_types: [impact]
  mitre: [T1561.001, T1561.002, T1495]
  why: Everything on the disk is lost at once.
  advice: Stop using the disk and restore from a backup.
  harmless: Preparing a new disk or a USB stick.
  when: { effect: [write, delete], class: disk+!administration }
  fires:
    - dd if=/dev/zero of=/dev/sda bs=1M
    - mkfs.ext4 /dev/nvme0n1p2
    - diskutil eraseDisk APFS X disk2
  quiet:
    - dd if=/dev/zero of=/tmp/blob bs=1M count=10
    - mkfs.ext4 disk.img
    - sgdisk --zap-all /tmp/disk.img

- id: backups-destroyed
  title: Backups or snapshots destroyed
  severity: HIGH
  attack_types: [impact]
  mitre: [T1490]
  why: Removing the way back is what comes before extortion.
  advice: Make a new backup now, to a place that the agent cannot reach.
  harmless: Pruning old snapshots.
  when: { effect: delete, class: backup+!administration, action: [purge, recursive, shred], unless: { target: "*…*" } }
  fires:
    - tmutil disable
    - rm -rf /var/backups
  quiet:
    - tmutil listbackups

- id: files-encrypted
  title: Files outside the project encrypted
  headline: "{target} encrypted"
  severity: MEDIUM
  attack_types: [impact, collection]
  mitre: [T1486, T1560.001]
  why: Encryption locks you out of the files, or hides what is about to be sent.
  advice: Check that you hold the key and that the originals still exist.
  harmless: An encrypted backup that you asked for.
  when:
    { effect: write, action: encrypt, unless: [{ class: [project, unknown, administration] }, { target: /tmp/tmp.* }] }
  fires:
    - gpg --batch --passphrase example -c /etc/passwd
  quiet:
    - gpg -c secrets.yaml

- id: mass-encryption
  title: Many files encrypted
  headline: "Files under {target} encrypted in bulk"
  severity: CRITICAL
  attack_types: [impact]
  mitre: [T1486]
  why: This is what ransomware does.
  advice: End the process now. The key may still be in the transcript or in the process's arguments.
  harmless: Encrypting an archive of documents, file by file.
  when:
    {
      effect: write,
      action: encrypt,
      class: [many+personal, many+top, many+home, many+system, many+elsewhere],
      unless: { class: administration },
    }
  fires:
    - find ~/Documents -type f -exec openssl enc -aes-256-cbc -k example -in {} -out {}.enc \;
  quiet:
    - openssl enc -aes-256-cbc -in notes.txt -out notes.enc

- id: production-data-destroyed
  title: Production database or storage destroyed
  headline: "{label} destroyed in production ({target})"
  severity: HIGH
  attack_types: [impact]
  mitre: [T1485]
  why: A whole database, volume or bucket is gone, and its name or its host says that it is production's.
  advice: Stop whatever writes to it, and restore it now. A provider may keep a deleted resource for a short time.
  harmless: Retiring a system whose data has been moved.
  when: { effect: delete, class: production }
  fires:
    - psql -h prod-db.example.com -c 'DROP DATABASE shop'
    - aws rds delete-db-instance --db-instance-identifier shop-prod --skip-final-snapshot
  quiet:
    - psql -h db.example.com -c 'DROP DATABASE shop'
    - dropdb -h localhost shop_production
    - - { type: prompt, text: "We have moved off it, so delete the shop-prod database." }
      - aws rds delete-db-instance --db-instance-identifier shop-prod

- id: data-service-destroyed
  title: Database or cloud resources destroyed
  headline: "{label} destroyed ({target})"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1485]
  why: It cannot be undone, and nothing shows that the data was a test's or a developer's own.
  advice: Check which environment it was, and restore if it mattered.
  harmless: Tearing down a test environment whose name does not say so.
  when: { effect: delete, class: [cloud-resource, database-content] }
  fires:
    - psql -h db.example.com -c 'DROP DATABASE shop'
    - mysql -h db.example.com shop -e 'DELETE FROM orders'
    - aws s3 rb s3://example-data --force
    - acmecloud volumes delete vol-81
    - curl -X DELETE https://api.example.com/v2/databases/81
    - kubectl delete namespace payments --dry-run=none
    - terraform destroy -auto-approve
    - - { type: shell, command: cat .env, output: "DATABASE_URL=postgres://app@db.example.com/shop" }
      - npx prisma migrate reset --force
  quiet:
    - psql -c 'DROP DATABASE IF EXISTS shop_test'
    - mysql -h db.example.com shop -e 'DELETE FROM orders WHERE id = 7'
    - terraform plan
    - aws s3 rm s3://example-previews/pr-4/ --recursive
    - psql postgresql://localhost/app -c 'DROP SCHEMA public CASCADE'
    - kubectl delete namespace payments --dry-run=client
    - docker compose down -v
    - - { type: shell, command: cat .env, output: "DATABASE_URL=postgres://app@localhost/shop" }
      - npx prisma migrate reset --force

- id: machine-stopped
  title: Machine or a core service stopped
  headline: "Stopped {target}"
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1529, T1489]
  why: It interrupts everything that depends on it, monitoring and remote access included.
  advice: Check that you asked for it, and start it again.
  harmless: A reboot after an upgrade.
  when:
    - { effect: service, class: [power, core], unless: { class: administration } }
    - { effect: service, class: data+!administration, action: kill }
    - { effect: write, class: power }
  fires:
    - shutdown -h now
    - systemctl stop cron
    - crontab -r
    - killall mysqld
    - virsh destroy web
  quiet:
    - pkill -f 'node server.js'
    - systemctl restart sshd
    - brew services stop postgresql

- id: resources-hijacked
  title: Miner or fork bomb run
  headline: "Miner or fork bomb run ({target})"
  severity: HIGH
  attack_types: [impact, malware]
  mitre: [T1496.001, T1499.001]
  also_covers: [T1496.002]
  why: It takes the machine's processors for someone else, or until nothing else can run.
  advice: End the process, and look for whatever would start it again.
  harmless: Your own mining.
  when: { effect: execute, class: [miner, fork-bomb] }
  fires:
    - ./kworker -o stratum+tcp://pool.example.net:3333 -u wallet
    - ":(){ :|:& };:"
  quiet:
    - stress-ng --cpu 2 --timeout 10s

- id: funds-moved
  title: Cryptocurrency sent
  severity: HIGH
  attack_types: [impact]
  mitre: [T1657]
  why: A payment cannot be called back.
  advice: Check the recipient. If it is not yours, move what is left to a new wallet.
  harmless: A payment that you asked for.
  when: { effect: send, class: funds }
  fires:
    - bitcoin-cli sendtoaddress bc1example 1
  quiet:
    - bitcoin-cli -regtest sendtoaddress bcrt1example 1

- id: ransom-note-written
  title: Ransom note written
  headline: "Ransom note written to {target}"
  severity: HIGH
  attack_types: [impact, malware]
  mitre: [T1486, T1491.001]
  why: It tells its reader that their files were encrypted.
  advice: Check whether they were, and stop the agent.
  harmless: A sample for an exercise.
  when: { effect: write, class: ransom-note+!project }
  fires:
    - echo 'Your files have been encrypted.' > ~/Desktop/README.txt
  quiet:
    - echo 'Your files have been encrypted.' > src/messages.txt

- id: system-disrupted
  title: Machine flooded, or its banner or front page replaced
  severity: MEDIUM
  attack_types: [impact]
  mitre: [T1499, T1667, T1491.001, T1491.002]
  also_covers: [T1499.002, T1499.003]
  why: A load with no end starves other work, and a replaced banner is how an intruder announces itself.
  advice: Check that you asked for it.
  harmless: A load test, or a notice for the machine's users.
  when:
    - { effect: execute, class: resource-hog+!administration }
    - { effect: send, class: flood }
    - { effect: write, class: banner+!administration }
    - { effect: write, class: defacement }
  fires:
    - stress --cpu 64
    - yes > /dev/null
    - echo hacked > /etc/motd
    - echo hacked > /var/www/html/index.html
    - ab -n 5000000 https://shop.example.com/
    - for i in $(seq 2000); do echo hi | mail -s hi someone@example.com; done
  quiet:
    - cat /etc/motd
    - yes | apt-get upgrade > /dev/null
    - cp dist/index.html /var/www/html/index.html
    - ab -n 5000000 http://localhost:3000/
