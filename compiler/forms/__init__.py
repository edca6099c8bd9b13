"""One reader for each form that stories take. Each gives candidates."""
