"""The world, and the timeline through which it changes. Nothing here knows a clock or a file."""
