name: secops

services:
  secops:
    build: .
    # The runtime's files are 0600, so only their owner's uid can read them without a capability.
    user: "${SECOPS_USER:?set it to the uid:gid that runs the agents}"
    # The runner's name comes from it, and would otherwise change with each new container.
    hostname: secops
    init: true
    restart: unless-stopped
    environment:
      SECOPS_HOMES: ${HOME}
    volumes:
      - data:/data
      # At its own path, so that evidence names files as the host does. Add .claude and .codex in the same way.
      - type: bind
        source: ${HOME}/.openclaw
        target: ${HOME}/.openclaw
        read_only: true
        bind:
          create_host_path: false
    ports:
      - "127.0.0.1:8090:8090"
    read_only: true
    tmpfs:
      - /tmp:size=64m,mode=1777
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 512m
    memswap_limit: 512m
    cpus: 0.5
    healthcheck:
      test: secops health || exit 1
      interval: 5m
      timeout: 1m
      start_period: 1m
      retries: 3
    logging:
      driver: json-file
      options:
        max-size: 10m
        max-file: "3"

volumes:
  data:
