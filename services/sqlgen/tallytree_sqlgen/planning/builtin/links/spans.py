"""A request's tokens, and the mentions that can be cut from them."""

from dataclasses import dataclass

from tallytree_sqlgen.planning.builtin.costs import Cost
from tallytree_sqlgen.planning.builtin.language import Language
from tallytree_sqlgen.planning.builtin.mentions import NOWHERE, Mention, Target
from tallytree_sqlgen.planning.builtin.tokens import Token


@dataclass(frozen=True)
class Spans:
    text: str
    tokens: list[Token]
    # The tokens' keys, with typos mended.
    keys: tuple[str, ...]
    language: Language

    def mention(
        self,
        start: int,
        end: int,
        kind: str,
        meaning: object = None,
        target: Target = NOWHERE,
        cost: float = 0.0,
        taken_for: str = "",
    ) -> Mention:
        tokens, keys = self.tokens[start:end], self.keys[start:end]
        is_mended = any(token.key != key for token, key in zip(tokens, keys, strict=True))
        return Mention(
            start,
            end,
            self.text[tokens[0].start : tokens[-1].end],
            kind,
            meaning,
            target,
            cost + Cost.TYPO * is_mended,
            plural=self.language.singular(keys[-1]) != keys[-1],
            taken_for=taken_for or (" ".join(keys) if is_mended else ""),
        )

    def is_whole(self, mention: Mention) -> bool:
        """What is in quotation marks is one value or one name, and only a value spans sentences."""
        tokens = self.tokens[mention.start : mention.end]
        if mention.kind != "value" and any(token.opens_sentence for token in tokens[1:]):
            return False
        marks = {token.quotation for token in tokens}
        if marks == {None}:
            return True
        whole = sum(token.quotation in marks for token in self.tokens) == len(tokens)
        is_literal = mention.is_noun or mention.kind in ("value", "text", "period", "number")
        return whole and len(marks) == 1 and is_literal
