#!/usr/bin/env bash
set -euo pipefail
umask 022

usage() {
    cat <<'TEXT'
Usage: sudo systemd/install.sh [OPTIONS]

Installs pi-life as a service on Raspberry Pi OS or Debian, Bookworm or Trixie.
A first install asks for what the options leave open. Run it again to upgrade:
the saved wall is kept, and the config changes only where an option says so.

  --adapter NAME    bonnet or hat: Adafruit's. bonnet-pwm or hat-pwm: the same, with
                    GPIO 4 joined to 18. wires: jumper wires, or a board wired like them.
  --panel SIZE      Columns and rows of one panel, as in 64x32.
  --chain N         How many panels are in the chain.
  --wled-host HOST  Show the wall on a WLED matrix, at HOST or HOST:HTTP_PORT.
  --display NAME    matrix, piomatter or wled. Without it, a Pi 5 with a bonnet or hat gets
                    piomatter, unless the other driver is installed already.
  --web             Turn the page for phones on, without asking.
  --no-web          Do not ask about the page.
  --tune-boot       For matrix: turn the Pi's own sound off and keep core 3 for the panel.
                    Each boot file that changes is backed up first.
  --uninstall       Remove the program and the service. The config and the saved wall stay.
  --dry-run         Print what would be done, and do none of it.
TEXT
}

source_folder=$(cd "$(dirname "$0")/.." && pwd)
environment=/opt/pi-life
config=/etc/pi-life/config.toml
unit=/etc/systemd/system/pi-life.service
no_root_drop_in=$unit.d/no-root.conf
device_rules=/etc/udev/rules.d/99-pi-life.rules
sound_blacklist=/etc/modprobe.d/pi-life.conf
launcher=/usr/local/bin/pi-life
boot=/boot/firmware
web_address='[::]:8080'
driver_page=https://github.com/hzeller/rpi-rgb-led-matrix

panel_form='^[1-9][0-9]*x[1-9][0-9]*$'
chain_form='^[1-9][0-9]*$'
host_form='^[][A-Za-z0-9._:/#-]+$'

adapter='' panel='' chain='' wled_host='' display='' web=ask
dry_run=false uninstall=false tune_boot=false boot_files_changed=false
changes=() # lines for the config

fail() { echo "Error: $*" >&2 && exit 1; }

refuse() { echo "Error: $* See --help." >&2 && exit 2; }

# expect FORM EXAMPLE OPTION VALUE
expect() { [[ ${4-} =~ $1 && $4 != -* ]] || refuse "$3 takes $2."; }

read_options() {
    while (($#)); do
        case $1 in
        --*=*)
            set -- "${1%%=*}" "${1#*=}" "${@:2}"
            continue
            ;;
        --adapter)
            expect '^((bonnet|hat)(-pwm)?|wires)$' "bonnet, hat, bonnet-pwm, hat-pwm or wires" "$@"
            adapter=$2 && shift
            ;;
        --panel)
            expect "$panel_form" "columns and rows, as in 64x32" "$@"
            panel=$2 && shift
            ;;
        --chain)
            expect "$chain_form" "a number of panels" "$@"
            chain=$2 && shift
            ;;
        --wled-host)
            expect "$host_form" "a name or an address, as in wled-a1b2c3.local" "$@"
            wled_host=$2 && shift
            ;;
        --display)
            expect '^(matrix|piomatter|wled)$' "matrix, piomatter or wled" "$@"
            display=$2 && shift
            ;;
        --web) web=yes ;;
        --no-web) web=no ;;
        --tune-boot) tune_boot=true ;;
        --uninstall) uninstall=true ;;
        --dry-run) dry_run=true ;;
        -h | --help) usage && exit ;;
        *) refuse "There is no option $1." ;;
        esac
        shift
    done
    if [[ $wled_host && -z $display ]]; then display=wled; fi
    if [[ $display == wled && $adapter$panel$chain ]]; then
        refuse "WLED takes no --adapter, --panel or --chain: the device knows its size."
    fi
}

step() {
    echo "+ $*"
    $dry_run || "$@"
}

# ---- The machine ----

systemd_is_running() { [[ -d /run/systemd/system ]]; }

is_pi() { grep -qsa '^Raspberry Pi' /proc/device-tree/model; }

is_pi_5() { grep -qsaE '^Raspberry Pi (5|Compute Module 5)' /proc/device-tree/model; }

# Not by uname: a Pi 4 or 5 runs a 64-bit kernel under 32-bit Pi OS too.
is_32_bit_pi_os() { [[ $(dpkg --print-architecture) == armhf ]]; }

can_run_piomatter() { is_pi_5 && ! is_32_bit_pi_os; }

service_has_driver() {
    (cd / && runuser -u pi-life -- "$environment/bin/python" -I -c 'from rgbmatrix import RGBMatrix')
} 2>/dev/null

# ---- What to install ----

# configured KEY: its text in the config, even if the file has a fault elsewhere.
configured() {
    [[ -r $config ]] || return 0
    sed -nE "s/^\s*$1\s*=\s*[\"']([^\"']*)[\"'].*/\L\1/p" "$config"
}

# ask QUESTION FORM [DEFAULT]: prints the answer, once it has that form.
ask() {
    local answer
    while read -rp "$1${3:+ [$3]} " answer; do
        answer=${answer:-${3-}}
        if [[ ${answer,,} =~ $2 ]]; then
            echo "${answer,,}"
            return
        fi
        echo "That is not one of the possible answers." >&2
    done
    fail "There was no answer. Nothing has changed."
}

ask_for_adapter() {
    local choice
    cat <<'TEXT'
What shows the wall?
  1  A HUB75 panel on an Adafruit RGB Matrix Bonnet or HAT
  2  The same, with GPIO 4 joined to GPIO 18
  3  A HUB75 panel on jumper wires, or on a board wired like them
  4  A WLED matrix on the network
TEXT
    choice=$(ask "Which?" '^[1-4]$')
    case $choice in
    1) adapter=bonnet ;;
    2) adapter=bonnet-pwm ;;
    3) adapter=wires ;;
    4) display=wled ;;
    esac
}

ask_about_the_wall() {
    if [[ -z $adapter && $display != wled && $display != piomatter ]]; then ask_for_adapter; fi
    if [[ $display == wled ]]; then
        [[ $wled_host ]] || wled_host=$(ask "Its name or address?" "$host_form")
    elif [[ -z $panel ]]; then
        panel=$(ask "Columns and rows of one panel?" "$panel_form" 64x32)
        [[ $chain ]] || chain=$(ask "How many panels are in the chain?" "$chain_form" 1)
    fi
    if [[ $web == ask ]]; then
        web=$(ask "Serve the page for phones, on your home network? A guest's code needs it." '^[yn]' no)
    fi
}

ask_about_boot_files() {
    local answer
    if [[ $display == matrix ]] && is_pi && ! $tune_boot; then
        answer=$(ask "Turn the Pi's own sound off, and keep a core for the panel?" '^[yn]' yes)
        if [[ $answer == y* ]]; then tune_boot=true; fi
    fi
}

display_for_adapter() {
    if [[ $adapter == bonnet || $adapter == hat ]] && can_run_piomatter && ! service_has_driver; then
        echo piomatter
    else
        echo matrix
    fi
}

choose_display() {
    if [[ $display == piomatter && -z $adapter && ! -e $config ]]; then adapter=bonnet; fi
    if [[ $adapter && -z $display ]]; then display=$(display_for_adapter); fi
    if [[ $display ]]; then
        changes+=("display = \"$display\"")
    else
        display=$(configured display)
    fi
    case $display in
    '' | auto | matrix) display=matrix ;;
    piomatter)
        can_run_piomatter || fail "piomatter needs a Pi 5 with 64-bit Pi OS. Use --display matrix."
        ;;
    wled) [[ $wled_host || $(configured wled_host) ]] || refuse "WLED needs --wled-host." ;;
    window | terminal) ;;
    *) fail "$config names no known display. Mend it, or give --display." ;;
    esac
}

list_changes() {
    case $adapter in
    bonnet | hat) changes+=('led_gpio_mapping = "adafruit-hat"') ;;
    *-pwm) changes+=('led_gpio_mapping = "adafruit-hat-pwm"') ;;
    wires) changes+=('led_gpio_mapping = "regular"') ;;
    esac
    if [[ $panel ]]; then changes+=("led_cols = ${panel%x*}" "led_rows = ${panel#*x}"); fi
    if [[ $chain ]]; then changes+=("led_chain = $chain"); fi
    if [[ $wled_host ]]; then changes+=("wled_host = \"$wled_host\""); fi
    if [[ $web == y* && -z $(configured web) ]]; then changes+=("web = \"$web_address\""); fi
}

# ---- The program and its config ----

install_packages() {
    local package missing=() wanted=(python3-venv python3-numpy python3-pil procps)
    if is_pi; then wanted+=(python3-lgpio); fi
    if is_32_bit_pi_os; then wanted+=(gcc python3-dev); fi # PyPI has no wheel of msgspec for it
    for package in "${wanted[@]}"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step apt-get update -qq
    for package in "${missing[@]}"; do
        if [[ $package == python3-lgpio ]] && ! $dry_run && ! apt-cache show "$package" &>/dev/null; then
            echo "This system has no $package. The wall runs without it, but a knob or pad does not."
        else
            step env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$package"
        fi
    done
}

install_libraries() {
    local requirements
    requirements=$(/usr/bin/python3 "$source_folder/systemd/requirements.py" "$@")
    mapfile -t requirements <<<"$requirements"
    # No --upgrade: the panel driver is built against the system's Pillow.
    step "$environment/bin/pip" install --quiet --prefer-binary --no-warn-conflicts "${requirements[@]}"
    step "$environment/bin/pip" install --quiet --only-binary :all: pygame-ce ||
        echo "There is no pygame-ce for this system. The wall runs without it, but records no pictures."
}

install_program() {
    id pi-life &>/dev/null ||
        step useradd --system --user-group --home-dir /var/lib/pi-life --shell /usr/sbin/nologin pi-life
    step /usr/bin/python3 -m venv --system-site-packages "$environment"
    if [[ $display == piomatter ]]; then install_libraries piomatter; else install_libraries; fi
    step "$environment/bin/pip" install --quiet --upgrade --no-deps "$source_folder"
    step install -D "$source_folder/systemd/pi-life" "$launcher"
    step install -d -o pi-life -g pi-life -m 700 /var/lib/pi-life
    step install -d /etc/pi-life /etc/pi-life/patterns
}

print_config() { STATE_DIRECTORY=/nonexistent "$environment/bin/pi-life" config "$@"; }

# put_line FILE 'KEY = VALUE': over that key's line, else over its default, else at the top.
put_line() {
    local file=$1 line=$2 key=${2%% *} place
    for place in "^\s*$key\s*=" "^# $key ="; do
        if grep -q "$place" "$file"; then
            sed -i "0,/$place.*/s||$line|" "$file"
            return
        fi
    done
    if [[ -s $file ]]; then sed -i "1i $line" "$file"; else echo "$line" >"$file"; fi
}

# The changes are tried on a draft, so that a wrong answer never reaches the config.
write_config() {
    local line draft=$config.draft
    install -m 600 /dev/null "$draft"
    if [[ -e $config ]]; then
        cat "$config" >"$draft"
    else
        print_config --config /dev/null --night clock >"$draft"
    fi
    for line; do put_line "$draft" "$line"; done
    if ! print_config --config "$draft" >/dev/null; then
        rm "$draft"
        fail "That would not work, so $config has not been written."
    fi
    mv "$draft" "$(realpath "$config")"
}

install_config() {
    if [[ ! -e $config ]] || ((${#changes[@]})); then step write_config "${changes[@]}"; fi
    step chown root:pi-life "$config" # it may hold a password
    step chmod 640 "$config"
}

# ---- The boot files ----

# edit FILE SED_SCRIPT: changes a boot file, after a backup, only if that makes a difference.
edit() {
    local file=$1 script=$2
    if [[ ! -f $file ]]; then
        echo "There is no $file to change."
    elif ! sed -E "$script" "$file" | cmp -s - "$file"; then
        step cp "$file" "$file.before-pi-life-$(date +%Y%m%d-%H%M%S)"
        step sed -i -E "$script" "$file"
        boot_files_changed=true
    fi
}

turn_sound_off() {
    local up_to_audio='\s*(dtparam|device_tree_param)=([^#]*,)?audio'
    local on='=(on|true|yes|y|enable|1)' # a parameter with no value is on as well
    edit "$boot/config.txt" ":again; s/^($up_to_audio)($on)?(\s*(,|#|$))/\1=off\6/; t again"
}

keep_core_3() {
    edit "$boot/cmdline.txt" '1{/isolcpus=/!s/\s*$/ isolcpus=3/}'
    if grep -qs 'isolcpus=' "$boot/cmdline.txt" && ! grep -q 'isolcpus=\S*3' "$boot/cmdline.txt"; then
        echo "$boot/cmdline.txt has an isolcpus= without core 3, the panel's. Add 3 to its list."
    fi
}

blacklist_sound() { echo "blacklist snd_bcm2835" >"$1"; }

tune_boot_files() {
    if [[ ! -f $boot/config.txt && ! -f $boot/cmdline.txt ]]; then
        echo "There are no boot files in $boot, so nothing is tuned."
        return
    fi
    turn_sound_off
    if (($(nproc --all) >= 4)); then keep_core_3; fi
    step install -d /etc/modprobe.d
    step blacklist_sound "$sound_blacklist"
    if command -v update-initramfs >/dev/null; then step update-initramfs -u; fi
}

sound_goes_at_reboot() { [[ -e $sound_blacklist ]] && grep -qs '^snd_bcm2835 ' /proc/modules; }

core_comes_at_reboot() {
    grep -qs 'isolcpus=' "$boot/cmdline.txt" && ! grep -qs 'isolcpus=' /proc/cmdline
}

mention_reboot() {
    if $boot_files_changed || sound_goes_at_reboot || core_comes_at_reboot; then
        echo "Reboot for the boot settings to take effect: sudo reboot"
    fi
}

# ---- The service ----

apply_device_rules() {
    step udevadm control --reload &&
        step udevadm trigger --settle --subsystem-match='*-pio' --subsystem-match=gpio
}

share_devices() {
    step install -D -m 644 "$source_folder/systemd/pi-life.rules" "$device_rules"
    if systemd_is_running && ! apply_device_rules; then
        echo "udev did not take the new rules. They apply from the next boot."
    fi
}

install_unit() {
    step install -D -m 644 "$source_folder/systemd/pi-life.service" "$unit"
    if [[ $display == matrix ]]; then
        step rm -f "$no_root_drop_in" "$device_rules"
    else
        step groupadd --force --system gpio
        step install -D -m 644 "$source_folder/systemd/no-root.conf" "$no_root_drop_in"
        if is_pi; then share_devices; fi
    fi
    step systemctl enable pi-life
    if systemd_is_running; then step systemctl daemon-reload; fi
}

explain_driver() {
    cat <<TEXT

pi-life is installed, and one thing is left: the panel driver, rgbmatrix.
Follow the Python part of its own README: $driver_page
  - First install the system packages that it lists, and git, which Pi OS Lite lacks.
  - Wherever it says pip, type: sudo TMPDIR=/var/tmp $environment/bin/pip
  - Compiling takes about 700 MB. On a Zero 2 W, or any Pi with 512 MB, add 1 GB of swap first.
Then run this installer again.
TEXT
}

# Some mappings can run beside the sound module. The program knows which.
panel_waits_for_reboot() {
    sound_goes_at_reboot && [[ $("$launcher" service --check 2>&1) == *snd_bcm2835* ]]
}

start_service() {
    if [[ $display == matrix ]] && ! $dry_run && ! service_has_driver; then
        explain_driver
        return
    fi
    if $dry_run; then
        step systemctl restart pi-life
        return
    elif ! systemd_is_running || panel_waits_for_reboot; then
        echo "pi-life is installed, and the wall lights at the next boot."
    elif step systemctl restart pi-life; then
        echo "pi-life is running, and starts at boot."
        systemctl show --property StatusText --value pi-life # a fault in the config, if any
    else
        journalctl --unit pi-life --lines 8 --output cat --no-pager
        fail "pi-life is installed, but did not start. Try: sudo pi-life doctor"
    fi
    echo "Its settings are in $config"
    if [[ $(configured web) ]]; then echo "For the page's link: sudo pi-life remote"; fi
}

remove() {
    if [[ -e $unit ]]; then
        if systemd_is_running; then step systemctl stop pi-life; fi
        step systemctl disable pi-life
    fi
    step rm -rf "$unit" "$no_root_drop_in" "$device_rules" "$sound_blacklist" "$launcher" "$environment"
    if systemd_is_running; then step systemctl daemon-reload; fi
    echo "Kept: /etc/pi-life, /var/lib/pi-life, their user pi-life, and the files in $boot."
}

install_everything() {
    local may_ask=false
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "This needs Python 3.11 or later, as in Raspberry Pi OS Bookworm and Trixie."
    if [[ ! -e $config && -t 0 ]]; then may_ask=true; fi
    if $may_ask; then ask_about_the_wall; fi
    choose_display
    if $may_ask; then ask_about_boot_files; fi
    list_changes

    install_packages
    install_program
    install_config
    if $tune_boot && [[ $display == matrix ]]; then
        tune_boot_files
    elif $tune_boot; then
        echo "The display $display needs no --tune-boot, so the boot files stay as they are."
    fi
    install_unit
    start_service
    if [[ $display == matrix ]]; then mention_reboot; fi
}

read_options "$@"
if $dry_run; then
    echo "A dry run: nothing is changed."
elif ((EUID != 0)); then
    fail "Run this with sudo, or with --dry-run to see what it would do."
fi
if $uninstall; then remove; else install_everything; fi
