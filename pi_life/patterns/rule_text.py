"""The rule as a pattern file gives it: where it is written, and how it is spelt."""

import re

from pi_life.engine.rule import life_like
from pi_life.patterns.pattern_file import LINE_START, PatternFile

_DEFAULT_RULE = "B3/S23"
_LONGEST_RULE_CHARACTERS = 2000

_RULE_COMMENT = re.compile(
    rf"""
    {LINE_START}
    (?:
        \#R [ \t]+                          # "#R 23/3"
        (?! [-+0-9]+ [ \t]+ [-+0-9] )       # but "#R 12 -7" is a position
      | ! [ ]* rule [ ]* :                  # "!Rule: B3/S23"
    )
    (?P<rule> .* )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NEXT_KEY = re.compile(r"[,\s] [A-Za-z]+ \s* =  # as in ', fps ='", re.VERBOSE)


def rule_in_comments(file: PatternFile) -> str:
    """The rule that a comment gives, or else Life."""
    comment = file.find_comment(_RULE_COMMENT)
    if not comment:
        return _DEFAULT_RULE
    return rule_at_start_of(comment["rule"].strip()) or _DEFAULT_RULE


def rule_at_start_of(text: str) -> str:
    """A rule may hold commas, so it ends only where the next key begins."""
    rule = _NEXT_KEY.split(text[:_LONGEST_RULE_CHARACTERS])[0]
    without_spaces = "".join(rule.split())
    return without_spaces.rstrip(",")


def standard_spelling(rule: str) -> str:
    """`23/36:T8,4` becomes `B36/S23:T8,4`. A rule that is not Life-like stays as it is."""
    spelling, colon, grid = rule.partition(":")
    return f"{life_like(spelling) or spelling}{colon}{grid}"
