import logging

from pi_life.system.journal import RECOVERY, TwiceADay


def is_told(journal, *words, hours=0, call=1, extra=None):
    record = logging.makeLogRecord({"msg": "%s: %s", "args": words, "lineno": call} | (extra or {}))
    record.created = hours * 3600
    return journal.filter(record)


def test_a_fault_is_told_twice_a_day():
    journal = TwiceADay()
    told = [hour for hour in range(25) if is_told(journal, "WLED", "no answer", hours=hour)]
    assert told == [0, 12, 24]


def test_one_fault_does_not_hide_the_next():
    journal = TwiceADay()
    assert is_told(journal, "WLED", "no answer")
    assert is_told(journal, "WLED", "not a matrix")
    assert not is_told(journal, "WLED", "no answer")


def test_a_stranger_can_neither_fill_the_log_nor_hide_other_faults():
    journal = TwiceADay()
    for hours in (0, 12):
        assert sum(is_told(journal, n, "bad command", hours=hours) for n in range(1000)) == 500
        assert is_told(journal, "WLED", "no answer", hours=hours, call=2)


def test_a_recovery_is_told_once_after_each_fault_that_was():
    journal = TwiceADay()
    for is_news in (True, False):
        assert is_told(journal, "broker", "lost") == is_news
        assert is_told(journal, "broker", "back", extra=RECOVERY) == is_news
