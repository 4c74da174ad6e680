"""Whether a WLED can be reached."""

from pi_life.displays.wled.device import Device
from pi_life.doctor.checks import Finding
from pi_life.errors import DeviceError
from pi_life.geometry import size_text


def examine_wled(host: str, size: str | None) -> Finding:
    device = Device(host)
    try:
        device.ddp_address()
        if size:
            return Finding("ok", f"Frames of {size} go to {device.name}, which sends no answer.")
        return Finding("ok", f"The WLED at {device.name} is {size_text(device.shape())}.")
    except DeviceError as error:
        return Finding("fault", f"The WLED at {device.name}: {error}. Check wled_host.")
