"""Reads a reply to a question as one of its options."""

from collections.abc import Sequence

from tallytree_orchestrator.language.words import ordinal, without, words_of


def pick_option(text: str, options: Sequence[str]) -> int | None:
    """The index of the option that is given by number, or by words that fit no other."""
    said = words_of(text)
    labels = [words_of(option) for option in options]
    if said and labels.count(said) == 1 and not said[0].isdecimal():
        return labels.index(said)
    telling = without(said, "fillers", "choosing")
    numbers = [(str(number),) for number in range(1, len(options) + 1)]
    if telling in numbers and "-" not in text:
        return numbers.index(telling)
    fitting = [index for index, label in enumerate(labels) if set(telling) <= set(label)]
    if not fitting and (index := ordinal(telling)) is not None and index < len(options):
        return index
    return fitting[0] if telling and len(fitting) == 1 else None
