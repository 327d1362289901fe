#!/bin/sh
# Builds, in the current folder, the repository that the engineer's and the reviewer's guides run
# in. It has an AGENTS.md that has fallen behind the code, a fix that names its cause, and a revert.
set -eu
. "$(dirname "$0")/dated-commits.sh"

mkdir -p shop/api shop/jobs
cat >AGENTS.md <<'END'
# Shop

- Charge cards only through `shop/gateway.py`.
- Keep the size of the pool in `shop/pool.toml`.
END
printf 'def charge(order):\n    return provider.post(order)\n' >shop/gateway.py
printf 'def checkout(order):\n    charge(order)\n' >shop/api/checkout.py
printf 'def export(orders):\n    upload(orders)\n' >shop/jobs/export.py
echo 'workers = 4' >shop/pool.toml
commit_on 2026-02-02 -m "Add the shop"

printf '    time.sleep(30)\n    charge(order)\n' >>shop/api/checkout.py
commit_on 2026-03-09 -m "Retry a declined card"
cause=$(git rev-parse --short=12 HEAD)
printf 'def checkout(order):\n    charge(order)\n    retry_later(order)\n' >shop/api/checkout.py
commit_on 2026-03-11 -m "Stop sleeping in checkout" \
  -m "Each declined card held a worker for 30 seconds, so the shop stopped answering." \
  -m "Fixes: $cause"

echo 'shared_cache = true' >>shop/pool.toml
commit_on 2026-05-04 -m "Share the cache"
cause=$(git rev-parse HEAD)
git revert --no-commit HEAD
commit_on 2026-05-05 -m 'Revert "Share the cache"' -m "This reverts commit $cause." \
  -m "Customers saw the wrong baskets."

git mv shop/gateway.py shop/payments.py
commit_on 2026-08-17 -m "Call the gateway payments"
