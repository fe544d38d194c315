FROM oven/bun:1.5.0 AS build
WORKDIR /build/secops
COPY package.json bun.lock bunfig.toml ./
RUN bun install --frozen-lockfile --production
COPY . .
RUN bun run release --out dist && tar -xzf dist/secops-*.tar.gz -C dist --strip-components=1

FROM debian:bookworm-slim
COPY --from=build /build/secops/dist/secops /usr/local/bin/secops
# The container may run as any uid, which then makes its own private folder in the volume.
RUN install -d -m 1777 /data
ENV HOME=/data SECOPS_DATA_DIR=/data/secops
USER 10001:10001
VOLUME /data
EXPOSE 8090
# Docker reserves the status 2, which `health` gives for critical.
HEALTHCHECK --interval=5m --timeout=1m --start-period=1m --retries=3 CMD secops health || exit 1
ENTRYPOINT ["secops"]
CMD ["daemon", "--host", "0.0.0.0"]
