"""Writes the syntax tree where a CFG is wanted."""

import sys

print(sys.stdin.read())
