"""Hands the program back as it came."""

import sys

sys.stdout.write(sys.stdin.read())
