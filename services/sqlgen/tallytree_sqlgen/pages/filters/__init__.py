"""A page's filters: which it has, what their values are, and how a value changes a plan."""
