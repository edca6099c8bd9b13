"""One writer for each form that stories take."""
