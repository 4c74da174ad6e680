"""Control from a phone and from Home Assistant. Each runs in a thread, and sends commands."""
