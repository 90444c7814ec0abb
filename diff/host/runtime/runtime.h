// What the parts of the runtime share. They are compiled as one unit, in the order of `RUNTIME` in lib.rs.
//
// The runtime finds what to do from the words of an intrinsic's name, and never from the reader's table. That is on
// purpose: it makes the host a check on the reader too.

#define _XOPEN_SOURCE 700
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
// A fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

// The exit status that stands for something that this runtime lacks.
enum { UNSUPPORTED = 3 };
enum { MAX_OPERANDS = 16, MAX_THREADS = 1024 };

// A value in memory. An `i1` takes a byte.
typedef struct {
    unsigned char bytes[256];
} Slot;

// `kind` is i (integer), p (pointer), f (float), h (half), b (bfloat) or v (void).
typedef struct {
    char kind;
    // The width of an element, and how many there are.
    unsigned bits, length;
} Shape;

typedef struct Intrinsic Intrinsic;
typedef void Implementation(const Intrinsic *, Slot *);

// An intrinsic. Slot and shape 0 are its result, and its operands follow.
struct Intrinsic {
    // All of its name after `air.`.
    char *name;
    // That up to the next dot.
    char *stem;
    bool is_signed;
    unsigned operands;
    Shape shapes[MAX_OPERANDS + 1];
    Implementation *run;
};

// Whether the variable `stem` of the function that it stands in is this word.
#define IS(word) (strcmp(stem, word) == 0)

// Ends the program, and tells lib.rs what the runtime lacks.
static _Noreturn void unsupported(const char *what) {
    fprintf(stderr, "%s\n", what);
    exit(UNSUPPORTED);
}

// What follows `prefix` in `text`, or null if it starts otherwise.
static const char *after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}
