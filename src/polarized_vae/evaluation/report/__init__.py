"""The results as tables and plots, for a terminal and for the HTML report."""
