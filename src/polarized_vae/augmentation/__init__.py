"""Which of a model's rewrites join a table, for `pvae augment` and `PolarizedVAE.augment` alike."""
