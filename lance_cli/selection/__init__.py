"""Which files, methods and blocks a run looks at."""
