"""What every package may use: errors, progress, the cache, devices and atomic writes."""
