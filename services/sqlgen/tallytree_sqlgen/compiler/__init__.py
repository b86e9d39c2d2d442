"""Turns a plan into a SQL tree that cannot double count. docs/plans.md gives the rules."""
