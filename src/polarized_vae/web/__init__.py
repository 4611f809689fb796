"""The explorer, its JSON API and the study's pages. They need the extra 'web'."""
