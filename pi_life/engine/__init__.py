"""Life itself: rules, the step, seeding and the gardener. Nothing here knows a clock or a file."""
