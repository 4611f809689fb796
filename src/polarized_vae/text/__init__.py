"""What all text models share. Each kind of model is one package below."""
