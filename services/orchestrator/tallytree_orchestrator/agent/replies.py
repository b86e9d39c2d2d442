"""Every fixed sentence that the agent says, in one place so that it can be translated."""

from collections.abc import Iterable, Sequence

# For each stage: what `progress` says, and what `reasoning_delta` says.
STAGES = {
    "recall": ("Recalling", "Looking for what you have told me before."),
    "plan": ("Planning", "Matching your words to the data."),
    "preview": ("Running the queries", "Checking the SQL and fetching the rows."),
    "build": ("Building the page", "Laying out the results."),
    "chat": ("Replying", "This needs a reply in words, not a page."),
    "remember": ("Remembering", "Keeping what you said for later."),
}
USING_TOOL = "Using the {name} tool."
NOT_REMEMBERED = "Memory is down, so what you said was not kept."

MEMORY_DOWN = "Memory is down, so nothing was recalled, and this message may not be remembered."
MEMORY_USED = "From memory: {fact}"
TRUNCATED = "{title}: only the first {count:,} rows are shown."
NOTED = "I'll remember: {fact}"
CHOOSE = "Reply with a number, or with the words of one option."
GREETING = (
    "I turn questions about your data into SQL and a page, "
    "and I remember what you tell me about yourself."
)
WELCOME = "Any time."
KNOWN = "You told me:"
NOT_KNOWN = "I don't know: you haven't told me that."
CANNOT_RECALL = "Memory is down, so I can't look that up. Try again once it is back."
NOT_ABOUT_DATA = (
    "I can't answer that from your data. "
    "For open conversation, set TALLYTREE_MODEL_URL and TALLYTREE_MODEL."
)
NO_SOURCE = (
    "No data is connected yet. Give a database with --data PATH, "
    "or run `tallytree demo` to try sample data."
)
SUGGESTIONS = "You could ask:"
TOO_MANY_ROUNDS = (
    "I stopped after {rounds} rounds of using tools, without reaching an answer. "
    "Try a narrower question."
)


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def listing(heading: str, items: Sequence[str]) -> str:
    return lines(heading, *(f"- {item}" for item in items)) if items else ""


def noted(facts: Iterable[str]) -> str:
    return lines(*(NOTED.format(fact=fact) for fact in facts))


def question(text: str, options: Iterable[str]) -> str:
    return lines(text, *(f"{n}. {option}" for n, option in enumerate(options, 1)), CHOOSE)
