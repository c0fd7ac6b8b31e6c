"""Its graph runs, but stores to a variable many times."""

import sys

sys.stdout.write(sys.stdin.read())
