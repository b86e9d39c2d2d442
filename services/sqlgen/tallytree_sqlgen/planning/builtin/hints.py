"""What several steps of the planner tell a user whose request they can't use."""

SAY_WHAT_TO_MEASURE = 'Say what to count or add up, as in "orders by month".'
SAY_WHAT_TO_SHARE = 'Say what to count or add up, as in "revenue share by city".'
SAY_WHAT_TO_RANK_BY = 'Say what to rank by, as in "top 5 products by revenue".'
ASK_IN_FULL = "I can't change that page without a language model. Ask in full."
ASK_ONE_AT_A_TIME = "That reads as several questions. Ask them one at a time."
NAME_BOTH = 'Name both things to compare, as in "revenue in May vs June".'
