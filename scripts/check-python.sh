#!/usr/bin/env bash
# Lints and strictly type-checks every Python file, with tools that it installs into .cache.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=.cache/python-tools
[ -x $tools/bin/pip ] || python3 -m venv --clear $tools
$tools/bin/pip install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0

git ls-files -z '*.py' | xargs -0 $tools/bin/ruff check --no-cache
git ls-files -z '*.py' | xargs -0 $tools/bin/ruff format --no-cache --check
# One at a time, because they are separate programs and some share a name.
git ls-files -z '*.py' | xargs -0 -n 1 $tools/bin/mypy --cache-dir .cache/mypy
