"""pi-life remote"""

import click
import segno

from pi_life.cli.devices import give_up_root
from pi_life.cli.options import command_with_settings
from pi_life.errors import DeviceError
from pi_life.remote.address import page_url
from pi_life.remote.token import Token
from pi_life.settings.precedence import Sources
from pi_life.system.files import state_folder

_USUAL_ADDRESS = "0.0.0.0:8080"


@command_with_settings(headings=("Remotes",))
@click.option("--new-token", is_flag=True, help="Replace the token. Old links stop working.")
def remote(sources: Sources, new_token: bool) -> None:
    """Print the link to the page for phones, with a QR code."""
    settings = sources.settings.remotes
    give_up_root(sources.settings.panel, state_folder())
    token = Token(state_folder())
    try:
        secret = token.replace() if new_token else token.current()
    except OSError as error:
        raise DeviceError(f"Cannot use {token.path}: {error.strerror}.") from None
    link = f"{page_url(settings.web or _USUAL_ADDRESS)}#{secret}"
    click.echo(link)
    segno.make(link).terminal(compact=True, border=2)
    click.echo("Whoever has this link can control the wall.")
    if not settings.web:
        click.echo(
            f"The page is off. For this link to work, run with --web {_USUAL_ADDRESS}, or put\n"
            f'web = "{_USUAL_ADDRESS}" in {sources.path} and restart.'
        )
