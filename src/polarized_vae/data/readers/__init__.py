"""One file for each format. Each reads its input into a `Table`."""
