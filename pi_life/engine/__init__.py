"""Life itself: rules and the step. Nothing here knows a clock or a file."""
