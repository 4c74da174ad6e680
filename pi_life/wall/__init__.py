"""Everything that changes. Time is passed in, so a test can live through a day in seconds."""
