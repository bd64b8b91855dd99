#!/usr/bin/env bash
# Tests the GitHub Action and the ways of hosting Proofrun, with linters that it installs into .cache.
# It needs micromamba and PgBouncer.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/.cache/deploy-tools
[ -x "$tools/bin/actionlint" ] ||
  micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
    actionlint=1.7.12 shellcheck=0.11.0 docker-compose=5.5.1
[ -x "$tools/node_modules/.bin/dockerfile-utils" ] ||
  npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund --loglevel=error dockerfile-utils@0.16.3

PATH=$tools/bin:$tools/node_modules/.bin:$PATH:/usr/sbin exec npx vitest run --config test/deploy/vitest.config.ts "$@"
