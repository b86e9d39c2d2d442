"""`eval`: a team's own questions, checked against their reference SQL."""
