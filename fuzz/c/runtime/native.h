/* What a native run needs besides its `main`. */
EXTERN long write(int file, const void *bytes, unsigned long count);
EXTERN void _exit(int status);

#define UNWATCHED __attribute__((no_sanitize("coverage", "address", "undefined")))

/* Counts blocks rather than seconds, so that the same programs are too long on every machine. */
EXTERN UNWATCHED void __sanitizer_cov_trace_pc(void) {
    static int blocks;
    if (++blocks > FUEL) _exit(OUT_OF_FUEL);
}

/* Nothing is allocated, and the search for leaks does not work in every container. */
EXTERN UNWATCHED const char *__asan_default_options(void) { return "detect_leaks=0:symbolize=0"; }
