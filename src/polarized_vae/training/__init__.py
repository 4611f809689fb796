"""The objective, its schedules, the loop and the run folder."""
