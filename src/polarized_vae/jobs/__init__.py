"""Work on whole files: documents and tables in, documents and tables out, resumable after a stop."""
