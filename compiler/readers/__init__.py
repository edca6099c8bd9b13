"""One reader for each form that stories take. All of them produce entries."""
