"""Chains from Python: build one, run it, and keep it on the server. See docs/chains.md."""

from tallytree.chains.builder import Chain
from tallytree.chains.clients import AsyncChains, Chains
from tallytree.chains.requests import RunOptions
from tallytree.chains.results import ChainResult, Step, StepLog

__all__ = ["AsyncChains", "Chain", "ChainResult", "Chains", "RunOptions", "Step", "StepLog"]
