"""The `config`, `patterns`, `sightings` and `remote` commands print information about the wall."""

import itertools
import sys
import textwrap

import click
import numpy as np
import segno

from pi_life.cli.devices import give_up_root
from pi_life.cli.options import command_with_settings
from pi_life.cli.start import Start, advice_to_use_sudo, in_spite_of_a_fault, saved_wall
from pi_life.errors import DeviceError, printable
from pi_life.grid import Cells, size_text
from pi_life.objects.apgcode import cells_of_apgcode
from pi_life.objects.diary import DiaryEntry
from pi_life.objects.guide import Entry, rarest_first, still_to_find, what_it_does
from pi_life.objects.names import NAMES, name_or_apgcode
from pi_life.patterns.library import Card, Library
from pi_life.picture.night import local_time
from pi_life.remote.link import page_url
from pi_life.remote.token import Token
from pi_life.settings.file import config_text
from pi_life.settings.model import NightSettings
from pi_life.settings.precedence import Sources
from pi_life.storage.state import State
from pi_life.system.command_line import as_typed
from pi_life.system.files import state_folder

_WIDEST, _TALLEST = 400, 400  # cells; a larger drawing would only scroll past

_PICTURE_COLUMNS = 18
_LATEST_SIGHTINGS = 10

_USUAL_ADDRESS = "[::]:8080"

_BLOCK_OF_UPPER_AND_LOWER = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}


@command_with_settings(headings=())
def config(sources: Sources) -> None:
    """Print a commented config file with the values in force."""
    start = Start(sources)
    start.check()
    remembers = sources.settings.life.seed is None
    saved = saved_wall(sources) if remembers else State()
    if advice := advice_to_use_sudo():
        click.echo(advice, err=True)
    click.echo(config_text(start.settings(saved)).encode(), nl=False)


@command_with_settings(headings=())
@click.argument("wanted", metavar="[NAME|FILE]", required=False)
def patterns(sources: Sources, wanted: str | None) -> None:
    """List the patterns, or draw one."""
    is_named = bool(sources.settings.patterns.patterns_folder)
    library = Library(sources.patterns_folder, must_exist=is_named)
    if wanted is None:
        for name, card in library.cards.items():
            click.echo(f"{name:<23} {card.kind:<11} {_facts(card)}")
        click.echo(f"\nFiles in {sources.patterns_folder} join this list.")
        return
    pattern = library.find(wanted)
    click.echo(f"{pattern.name}: {_facts(Card.of(pattern)).strip()}")
    cells = pattern.cells[:_TALLEST, :_WIDEST]
    for line in half_block_lines(cells):
        click.echo(f"  {line}".rstrip().encode())
    if cells.shape != pattern.cells.shape:
        click.echo(f"That is its top left {size_text(cells.shape)}.")


def _facts(card: Card) -> str:
    return f"{size_text(card.shape):>7}  {card.population:>4} cells  {printable(card.rule)}"


@command_with_settings(headings=())
@click.option("--all", "shows_all", is_flag=True, help="List the whole diary, not only the latest.")
def sightings(sources: Sources, shows_all: bool) -> None:
    """Print the field guide, and then the latest rare sightings."""
    sources = in_spite_of_a_fault(sources).sources
    state = saved_wall(sources)
    clock = sources.in_force(state.choices, {}, None).night
    if not state.guide:
        click.echo("Nothing has been seen yet. The guide is saved with the wall, every 15 minutes.")
    for apgcode, entry in reversed(rarest_first(state.guide)):
        picture = half_block_lines(cells_of_apgcode(apgcode))
        facts = _entry_lines(apgcode, entry, clock)
        for drawing, fact in itertools.zip_longest(picture, facts, fillvalue=""):
            click.echo(f"  {drawing:<{_PICTURE_COLUMNS}} {fact}".rstrip().encode())
        click.echo()
    if state.guide and (missing := still_to_find(state.guide)):
        click.echo(
            textwrap.fill(f"Still to find: {', '.join(map(NAMES.__getitem__, missing))}.", 90)
        )
    if state.diary:
        click.echo(
            f"\n{'ID':<9} {'When':<17} {'Generation':>11} {'Steps':>6}  The latest sightings"
        )
        for sighting in state.diary if shows_all else state.diary[:_LATEST_SIGHTINGS]:
            click.echo(_diary_line(sighting, clock))
        clip = as_typed(f"record clip.webp --sighting {state.diary[0].id}")
        click.echo(f"\nFor a clip of the latest: {clip}")
    for damage in state.damage:
        if damage.table != "boards":
            click.echo(damage.text)


def _entry_lines(apgcode: str, entry: Entry, clock: NightSettings) -> list[str]:
    first, last = (local_time(date, clock).date() for date in (entry.first, entry.last))
    title = f"{NAMES[apgcode]} ({apgcode})" if apgcode in NAMES else printable(apgcode)
    stamped = f", {entry.stamped:,} stamped by a person" if entry.stamped else ""
    counts = f"{entry.count:,} arose{stamped}; first on {first} and last on {last}"
    return [title, f"It {what_it_does(apgcode)}.", counts]


def _diary_line(entry: DiaryEntry, clock: NightSettings) -> str:
    when = f"{local_time(entry.date, clock):%Y-%m-%d %H:%M}"
    what = printable(name_or_apgcode(entry.apgcode)) + (", the first!" if entry.is_first else "")
    return f"{entry.id:<9} {when:<17} {entry.generation:>11,} {entry.ticks:>6,}  {what}"


@command_with_settings(headings=("Remotes",))
@click.option("--new-token", is_flag=True, help="Replace the token. Old links stop working.")
def remote(sources: Sources, new_token: bool) -> None:
    """Print the link to the page for phones, with a QR code."""
    sources = in_spite_of_a_fault(sources).sources
    settings = sources.settings.remotes
    give_up_root(sources.settings.panel)
    token = Token(state_folder())
    try:
        secret = token.replace() if new_token else token.current()
    except OSError as error:
        raise DeviceError(f"Cannot use {token.path}: {error.strerror}.") from None
    link = f"{page_url(settings.web or _USUAL_ADDRESS)}#{secret}"
    click.echo(link)
    segno.make(link).terminal(compact="utf" in sys.stdout.encoding.lower(), border=2)
    click.echo("Whoever has this link can control the wall.")
    if not settings.web:
        click.echo(
            f'The page is off in the config. Put web = "{_USUAL_ADDRESS}" in {sources.path}\n'
            "and restart. If you start the wall with --web, give this command the same."
        )


def half_block_lines(cells: Cells) -> list[str]:
    rows = np.pad(cells, [(0, len(cells) % 2), (0, 0)]).tolist()
    return [
        "".join(_BLOCK_OF_UPPER_AND_LOWER[pair] for pair in zip(upper, lower, strict=True)).rstrip()
        for upper, lower in zip(rows[0::2], rows[1::2], strict=True)
    ]
