# Debian and not Alpine, because the embedded Postgres needs glibc.
FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run -s build \
  && npm pack --ignore-scripts \
  && tar -xzf proofrun-*.tgz \
  && cp package-lock.json package/ \
  && npm ci --prefix package --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
COPY --from=build /app/package /app
RUN chmod +x /app/dist/server/cli/main.js \
  && ln -s /app/dist/server/cli/main.js /usr/local/bin/proofrun \
  && install -d -o node -g node /data
USER node
WORKDIR /data
ENV HOST=0.0.0.0 PORT=4000 PROOFRUN_DATA_DIR=/data
VOLUME /data
EXPOSE 4000
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["proofrun"]
CMD ["serve"]
