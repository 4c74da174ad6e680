"""The `service` command is like `run`, but falls back on the last config that worked."""

import contextlib
import logging
import os
import signal
import sys
from typing import NoReturn

import click

from pi_life.cli import devices
from pi_life.cli.options import command_with_settings
from pi_life.cli.run import START_AGAIN_STATUS, assembled, holding_the_wall
from pi_life.cli.start import Start
from pi_life.errors import InputError
from pi_life.settings.precedence import Sources
from pi_life.storage import last_good
from pi_life.system.machine import Machine
from pi_life.wall.commands import Quit
from pi_life.wall.loop import Clock

_FAULT_VARIABLE = "PI_LIFE_CONFIG_FAULT"

log = logging.getLogger(__name__)


@command_with_settings(headings=())
@click.option("--check", is_flag=True, help="Only check the config, as a reload does first.")
def service(sources: Sources, check: bool) -> None:
    """Run as the systemd service. If the config has a fault, use the last one that worked."""
    sources = sources.with_defaults({"display": "matrix"})
    if check:
        with sources.naming_the_source():
            devices.check_settings(Start(sources), Machine())
            devices.check_display(sources.settings, Machine())
        click.echo(f"{sources.path} is in order.")
        return
    if not hasattr(signal, "SIGHUP"):
        raise InputError("The service is for Linux. Use 'pi-life run' here.")
    fault, reloading = os.environ.pop(_FAULT_VARIABLE, None), []

    def reload(number: int, _frame: object) -> None:
        reloading.append(number)
        queue.put(Quit())

    with contextlib.ExitStack() as running:
        lock = running.enter_context(holding_the_wall(sources, waits=True))
        queue, last = devices.command_queue(), last_good.recall()
        signal.signal(signal.SIGHUP, reload)
        if fault and last:
            status = f"Running on the last config that worked, with the page and MQTT off. {fault}"
            log.warning("%s", status)
            start = Start(sources.with_file(last.without_remotes), spare_files=last.patterns)
            loop = running.enter_context(assembled(start, queue, Clock(), lock, status))
            last_good.note_fault(status)
        else:
            try:
                with sources.naming_the_source():
                    start = Start(sources)
                    loop = running.enter_context(assembled(start, queue, Clock(), lock))
            except InputError as error:
                if last is None:
                    raise
                _start_again_after(error)
            last_good.keep(sources, start.named_files)
        loop.run()
    if reloading:  # only a new process has root, which is needed to set the panel up again
        sys.exit(START_AGAIN_STATUS)


def _start_again_after(error: InputError) -> NoReturn:
    """Restart the program and pass it the error, since a panel's driver can start only once."""
    os.execve(sys.executable, sys.orig_argv, os.environ | {_FAULT_VARIABLE: str(error)})
