"""Limits of chain runs."""

from pydantic import BaseModel

from tallytree_runtime.settings.fields import Count


class ChainSettings(BaseModel):
    chain_loop_limit: Count = 1000
