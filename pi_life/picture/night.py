"""Work out how far to dim for night. Only the time of day is used, so clock changes do no harm."""

from datetime import UTC, datetime

from pi_life.settings.forms import minutes_after_midnight, time_zone
from pi_life.settings.model import NightSettings

_DUSK_MINUTES = 20  # before the night's start, and after its end
_DUSK_DEGREES = 6  # of the sun below the horizon: civil twilight
_DAY_MINUTES = 24 * 60


def local_time(unix_time: float, settings: NightSettings) -> datetime:
    zone = time_zone(settings.time_zone) if settings.time_zone else None
    return datetime.fromtimestamp(unix_time, UTC).astimezone(zone)


def utc_offset_seconds(unix_time: float, settings: NightSettings) -> float:
    offset = local_time(unix_time, settings).utcoffset()
    return offset.total_seconds() if offset else 0


def darkness_at(unix_time: float, settings: NightSettings) -> float:
    """Return how far the wall is dimmed for night, from 0 by day to 1, in steps of 0.01."""
    match settings.night:
        case "off":
            depth = 0.0
        case "always":
            depth = 1.0
        case "clock":
            depth = _by_the_clock(unix_time, settings)
        case "sun":
            depth = _by_the_sun(unix_time, settings)
    return round(min(max(depth, 0), 1), 2)


def next_turn(unix_time: float, settings: NightSettings) -> tuple[float, bool] | None:
    """Return when the nightly dimming next starts (True) or lifts (False); None if not in a day."""
    start = unix_time - unix_time % 60
    before = darkness_at(start, settings)
    for date in (start + 60 * minute for minute in range(_DAY_MINUTES + 1)):
        darkness = darkness_at(date + 60, settings)
        if before in (0, 1) and darkness != before:
            return date, darkness > before
        before = darkness
    return None


def _by_the_clock(unix_time: float, settings: NightSettings) -> float:
    start, end = map(minutes_after_midnight, (settings.night_start, settings.night_end))
    local = local_time(unix_time, settings)
    minute = local.hour * 60 + local.minute + local.second / 60
    if (minute - start) % _DAY_MINUTES <= (end - start) % _DAY_MINUTES:
        return 1
    return 1 - min((start - minute) % _DAY_MINUTES, (minute - end) % _DAY_MINUTES) / _DUSK_MINUTES


def _by_the_sun(unix_time: float, settings: NightSettings) -> float:
    from astral import Observer, sun

    # Go by the sun's height, since near the poles some days have no sunrise.
    observer = Observer(settings.latitude or 0, settings.longitude or 0)
    return -sun.elevation(observer, datetime.fromtimestamp(unix_time, UTC), False) / _DUSK_DEGREES
