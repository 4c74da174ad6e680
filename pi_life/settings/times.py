"""A time of day, in any of the usual spellings."""

import re
import unicodedata

from pi_life.errors import InputError

_WORDS = {"midnight": "00:00", "noon": "12:00", "midday": "12:00"}
_TIME = re.compile(
    r"""
    (?P<hour> [0-9]{1,2}? )
    (?:
        (?: [ ]?[:.,;h][ ]? | [ ]? ) (?P<minute> [0-5][0-9] )   # 22:30, 22.30, 22h30, 2230
        (?: :[0-5][0-9] )?                                      # seconds, which are dropped
    )?
    [ ]?
    (?: (?P<half> [ap] ) \.?[ ]?m?\.? | h | hrs | uhr )?        # 10pm, 10 p.m., 22h
    """,
    re.VERBOSE,
)
_EXAMPLES = 'Give a time such as "22:00" or "10pm".'
_COULD_BE_EVENING_HOURS = range(6, 13)


def tidy_time(given: object) -> str:
    """As "22:00"."""
    if isinstance(given, float):
        raise InputError(f"It could mean minutes or a share of an hour. {_EXAMPLES}")
    text = " ".join(unicodedata.normalize("NFKC", str(given)).lower().split())
    if text.removeprefix("12 ") in _WORDS:
        return _WORDS[text.removeprefix("12 ")]
    match = _TIME.fullmatch(text)
    if not match:
        raise InputError(_EXAMPLES)
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if hour * 60 + minute > 24 * 60:
        raise InputError(f"The day ends at 24:00. {_EXAMPLES}")
    if match["half"] == "a" and hour > 12:
        raise InputError(f"{hour} o'clock is not in the morning. {_EXAMPLES}")
    if match["half"] == "p" and hour in (0, 24):
        raise InputError(f"{hour} o'clock is not in the afternoon. {_EXAMPLES}")
    if match["half"] == "a":
        hour %= 12
    elif match["half"] == "p" and hour < 12:
        hour += 12
    return f"{hour % 24:02}:{minute:02}"


def tidy_evening_time(given: object) -> str:
    """As `tidy_time`, for a time that someone who writes "10" may well mean in the evening."""
    text = str(given).strip()
    if text in map(str, _COULD_BE_EVENING_HOURS):
        raise InputError(f'It could be morning or evening. Give "{text}am" or "{text}pm".')
    return tidy_time(given)


def minutes_after_midnight(tidy: str) -> int:
    hour, minute = tidy.split(":")
    return 60 * int(hour) + int(minute)
