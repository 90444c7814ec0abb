; The module of a sample case.
