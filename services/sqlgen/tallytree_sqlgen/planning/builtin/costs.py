"""What each kind of doubt costs. A plan's doubts add up, and the cheapest plan is the best."""


class Cost:
    # The best plan is taken only if it leads the next by this much.
    LEAD = 0.15
    # When the plain reading of a request fails, a far-fetched one that works is no answer.
    MOST_STRETCH = 1.6
    # Nor is one that costs this much more than a reading which was understood and refused.
    MOST_DODGE = 0.3

    # Words.
    SPAN = 0.4  # For each mention, so that one long match beats two short ones.
    STEM = 0.25
    ROOT = 0.45  # "director" for directed_by.
    CLIPPED = 0.5  # "enrolment" for enr.
    SYNONYM = 0.55
    TYPO = 0.7
    SHADOWED = 0.3  # A column called "rank", against the word.
    PASSED = 0.45  # A listed verb that is passed over.
    VAGUE = 0.38
    GUESSED_VERB = 1.0

    # Parts of a name that go unsaid.
    NO_TABLE_WORD = 0.05  # "price" for products.product_price.
    NO_ENDING = 0.2  # "role" for role_code.
    NO_MODIFIER = 0.3  # "country" for billing_country.
    NO_HEAD = 0.65  # "billing" for billing_country.
    REORDERED = 0.15
    ALIAS = 0.05  # "name" for whatever labels a row.

    # Values.
    RARE_VALUE = 0.1  # A name, against a category.
    VALUE_START = 0.6  # "United" for "United Air Lines".
    WRONG_WAY = 0.6  # "from X", in a column that is no origin.

    # How mentions fit together.
    HOP = 0.55
    HOP_TO_VALUE = 0.04  # A name that two tables hold is ambiguous, however far apart they are.
    OTHER_OWNER = 0.7  # "name of the customer", in another table.
    NOT_NEAREST = 0.3
    UNNAMED_TABLE = 0.3
    PAIRED = -0.45  # "city Oslo".
    REPEATED = -0.2

    # Joins.
    STEP = 1.0
    STEP_TO_MANY = 1.3
    SIDEWAYS = 1.5
    NAMED_STEP = -0.7

    # Roles.
    GUESS = 0.4  # A measure that the request did not name.
    LOOSE_END = 0.5  # A word that had to be given a role from afar.
    STRAY = 0.9  # A column that is shown though it stands where a condition would.
