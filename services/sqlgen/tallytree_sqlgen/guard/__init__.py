"""The one gate that every query passes, whoever wrote it. docs/plans.md gives the rules."""
