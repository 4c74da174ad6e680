#!/usr/bin/env bash
set -euo pipefail
umask 022

usage() {
    cat <<'TEXT'
Usage: sudo systemd/install.sh [OPTIONS]

Installs pi-life as a service on Raspberry Pi OS Bookworm or Trixie.
Run it again to upgrade: the config and the saved wall are kept.

  --web        Turn the page for phones on, without asking.
  --no-web     Do not ask about the page.
  --tune-boot  Turn the Pi's own sound off and keep core 3 for the panel.
               Each boot file that changes is backed up first.
  --uninstall  Remove the program and the service. The config and the saved wall stay.
  --dry-run    Print what would be done, and do none of it.
TEXT
}

source_folder=$(cd "$(dirname "$0")/.." && pwd)
environment=/opt/pi-life
config=/etc/pi-life/config.toml
unit=/etc/systemd/system/pi-life.service
launcher=/usr/local/bin/pi-life
boot=/boot/firmware
web_address=0.0.0.0:8080
driver_page=https://github.com/hzeller/rpi-rgb-led-matrix

dry_run=false uninstall=false tune_boot=false web=ask
for option; do
    case $option in
    --web) web=yes ;;
    --no-web) web=no ;;
    --tune-boot) tune_boot=true ;;
    --uninstall) uninstall=true ;;
    --dry-run) dry_run=true ;;
    -h | --help) usage && exit ;;
    *) echo "Unknown option: $option" >&2 && usage >&2 && exit 2 ;;
    esac
done

fail() { echo "Error: $*" >&2 && exit 1; }

step() {
    echo "+ $*"
    $dry_run || "$@"
}

systemd_is_running() { [[ -d /run/systemd/system ]]; }

install_packages() {
    local package missing=()
    for package in python3-venv python3-numpy python3-pil python3-lgpio; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step apt-get update -qq
    for package in "${missing[@]}"; do
        if [[ $package == python3-lgpio ]] && ! $dry_run && ! apt-cache show "$package" &>/dev/null; then
            echo "This system has no $package, so the knob and the pad will not work."
        else
            step env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$package"
        fi
    done
}

install_program() {
    id pi-life &>/dev/null ||
        step useradd --system --user-group --home-dir /var/lib/pi-life --shell /usr/sbin/nologin pi-life
    step /usr/bin/python3 -m venv --system-site-packages "$environment"
    step "$environment/bin/pip" install --quiet --upgrade "$source_folder"
    step install -D "$source_folder/systemd/pi-life" "$launcher"
    step install -d -o pi-life -g pi-life -m 700 /var/lib/pi-life
    step install -d /etc/pi-life /etc/pi-life/patterns
}

write_first_config() {
    local text
    text=$(STATE_DIRECTORY=/nonexistent "$environment/bin/pi-life" config --config /dev/null --night clock)
    (umask 077 && echo "$text" >"$1")
}

install_config() {
    if [[ ! -e $config ]]; then
        step write_first_config "$config"
        if [[ $web == ask && -t 0 ]] && ! $dry_run; then
            read -rp "Turn on the page for phones? It is plain HTTP, for a home network. [y/N] " web
        fi
    fi
    if [[ ${web,,} == y* ]] && ! grep -qs '^ *web *=' "$config"; then
        $dry_run || grep -q '^# web =' "$config" || fail "Put web = \"$web_address\" in $config."
        step sed -i "0,/^# web =.*/s//web = \"$web_address\"/" "$config"
    fi
    step chown root:pi-life "$config" # it may hold a password
    step chmod 640 "$config"
}

# edit FILE SED_ARGUMENTS...: changes a boot file, after a backup, only if that makes a difference.
edit() {
    local file=$1 && shift
    if [[ ! -f $file ]]; then
        echo "There is no $file to change."
    elif ! sed "$@" "$file" | cmp -s - "$file"; then
        step cp "$file" "$file.before-pi-life-$(date +%Y%m%d-%H%M%S)"
        step sed -i "$@" "$file"
    fi
}

blacklist_sound() { echo "blacklist snd_bcm2835" >"$1"; }

tune_boot_files() {
    edit "$boot/config.txt" 's/^\(\s*dtparam=.*audio=\)on/\1off/'
    if (($(nproc --all) >= 4)); then
        edit "$boot/cmdline.txt" '1{/isolcpus=/!s/\s*$/ isolcpus=3/}'
    fi
    step install -d /etc/modprobe.d
    step blacklist_sound /etc/modprobe.d/pi-life.conf
    if command -v update-initramfs >/dev/null; then step update-initramfs -u; fi
    echo "Reboot for the boot settings to take effect."
}

service_has_driver() {
    (cd / && runuser -u pi-life -- "$environment/bin/python" -I -c 'from rgbmatrix import RGBMatrix')
}

start_service() {
    step install -m 644 "$source_folder/systemd/pi-life.service" "$unit"
    step systemctl enable pi-life
    if systemd_is_running; then step systemctl daemon-reload; fi
    if ! step service_has_driver 2>/dev/null; then
        cat <<TEXT

pi-life is installed, and one thing is left: the panel driver, rgbmatrix.
It must import in the Python environment $environment
Install it there, by its own README: $driver_page
Then run this installer again.
TEXT
    elif systemd_is_running && ! step systemctl restart pi-life; then
        journalctl --unit pi-life --lines 6 --output cat --no-pager
        fail "pi-life is installed, but did not start. Try: sudo pi-life doctor"
    elif ! $dry_run; then
        echo "pi-life is installed, and starts at boot. Its settings are in $config"
        if grep -q '^ *web *=' "$config"; then echo "For the page's link: sudo pi-life remote"; fi
    fi
}

remove() {
    if [[ -e $unit ]]; then
        if systemd_is_running; then step systemctl stop pi-life; fi
        step systemctl disable pi-life
    fi
    step rm -rf "$unit" "$launcher" "$environment" /etc/modprobe.d/pi-life.conf
    if systemd_is_running; then step systemctl daemon-reload; fi
    echo "Kept: /etc/pi-life, /var/lib/pi-life, their user pi-life, and the files in $boot."
}

if $dry_run; then
    echo "A dry run: nothing is changed."
elif ((EUID != 0)); then
    fail "Run this with sudo, or with --dry-run to see what it would do."
fi

if $uninstall; then
    remove
else
    /usr/bin/python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || $dry_run ||
        fail "This needs Python 3.11 or later, as in Raspberry Pi OS Bookworm and Trixie."
    install_packages
    install_program
    install_config
    if $tune_boot; then tune_boot_files; fi
    start_service
fi
