"""The driver's flags, under the same names."""

from typing import Annotated as Is
from typing import Literal

from pi_life.about import About, Group
from pi_life.hub75 import forms
from pi_life.hub75.mappings import MAPPINGS


# fmt: off
class PanelSettings(Group, frozen=True):
    heading = "Panel"

    led_rows: Is[int, About("Rows of one panel: an even number.", (8, 64), short_flag="-r")] = 32
    led_cols: Is[int, About("Columns of one panel.", (16, 1024))] = 64
    led_chain: Is[int, About("Panels in a chain.", (1, 64), short_flag="-c")] = 1
    led_parallel: Is[int, About("Chains side by side.", (1, 3), short_flag="-P")] = 1
    led_gpio_mapping: Is[str, About(
        "How the panel is wired to the Pi.", choices=tuple(MAPPINGS), short_flag="-m")] = "regular"
    led_pixel_mapper: Is[str | None, About(
        "How the panels hang, as in 'U-mapper;Rotate:90'.", tidy=forms.tidy_pixel_mappers,
        example="Rotate:90")] = None
    led_brightness: Is[int, About(
        "A ceiling on the panel's light, in percent.", (1, 100), short_flag="-b")] = 100
    led_pwm_bits: Is[int, About(
        "Fewer bits flicker less and show fewer shades.", (1, 11), short_flag="-p")] = 11
    led_pwm_lsb_nanoseconds: Is[int | None, About("The shortest pulse.", (50, 3000))] = None
    led_pwm_dither_bits: Is[int | None, About("Low bits shown by dithering.", (0, 2))] = None
    led_slowdown_gpio: Is[int | None, About(
        "Raise it if the picture garbles. Older drivers stop at 10.", (0, 60))] = None
    led_scan_mode: Is[int | None, About("0 is progressive, 1 interlaced.", (0, 1))] = None
    led_multiplexing: Is[int | None, About("For outdoor panels; 0 is direct.", (0, 22))] = None
    led_row_addr_type: Is[int | None, About("How the panel picks a row.", (0, 5))] = None
    led_rgb_sequence: Is[str | None, About(
        "For a panel with swapped colours, as in RBG.", form=forms.rgb_sequence,
        example="RBG")] = None
    led_panel_type: Is[Literal["FM6126A", "FM6127"] | None, About(
        "For panels whose chips need waking.", tidy=forms.tidy_panel_type)] = None
    led_limit_refresh: Is[int | None, About("A steady refresh rate in Hz.", (0, 10_000))] = None
    led_rp1_rio: Is[int | None, About("Pi 5, drivers until June 2026: 1 for RIO.", (0, 1))] = None
    led_rp1_pio: Is[int | None, About("Pi 5, later drivers: 1 for PIO.", (0, 1))] = None
    led_inverse: Is[bool, About("For a panel that shows a negative.")] = False
    led_show_refresh: Is[bool, About("Print the refresh rate, without end.")] = False
    led_no_hardware_pulse: Is[bool, About("Leave the Pi's sound alone, and flicker more.")] = False
    led_no_drop_privs: Is[bool, About("Stay root once the panel is set up.")] = False
    led_drop_priv_user: Is[str | None, About(
        "The user to become. Unset, it is the owner of the state folder.",
        example="pi-life")] = None
    led_drop_priv_group: Is[str | None, About("The group to join. Unset, it is the user's.",
        example="pi-life")] = None
# fmt: on
