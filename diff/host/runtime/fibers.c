// A fiber for each thread, and the scheduler that keeps the lanes of a simdgroup in step.
//
// The blocks of a function are numbered so that every edge but those back to a loop's header goes up,
// and each loop takes one range of numbers. A lane waits at the start of each block, and the lanes
// that wait in the deepest call at the lowest number run next, together. So lanes rejoin as early as
// they can, and none runs on after a loop before all have left it.

enum { STACK_BYTES = 512 << 10, MAX_CALLS = 64 };

typedef struct {
    jmp_buf context;
    // Whether it has a stack yet. A fiber serves the same thread of every threadgroup.
    bool started;
    bool done;
    // Whether it is among the lanes that run together now.
    bool active;
    // How many calls deep it is, and the number that it waits at in each.
    unsigned depth;
    unsigned positions[MAX_CALLS];
    // The operands of the exchange that it waits in.
    const Slot *slots;
} Thread;

static Thread threads[MAX_THREADS];
static jmp_buf scheduler;
static unsigned simd_width;
// The threads of the threadgroup, and the index of the one that runs.
static unsigned thread_count, current;
// Whether the lanes that ran last stopped at a threadgroup barrier.
static bool at_barrier;

static void run_kernel(void);

// Lets every other active lane get as far as this one.
static void yield(void) {
    if (!_setjmp(threads[current].context)) _longjmp(scheduler, 1);
}

static void wait_at(unsigned position) {
    threads[current].positions[threads[current].depth] = position;
    yield();
}

// glue.rs puts calls of these three into every function that leads to an exchange.
void host_enter(void) {
    Thread *self = &threads[current];
    if (++self->depth == MAX_CALLS) unsupported("calls that nest 64 deep");
    self->positions[self->depth] = 0;
}

// `loop_end` is the number after the loop that this block is a header of.
void host_block(unsigned position, unsigned loop_end) {
    // A lane that came by a back edge first waits for the others to end their iteration.
    if (position <= threads[current].positions[threads[current].depth]) wait_at(loop_end);
    wait_at(position);
}

void host_leave(void) {
    wait_at(UINT_MAX);
    threads[current].depth--;
}

static void fiber(void) {
    for (;;) {
        run_kernel();
        threads[current].done = true;
        yield();
    }
}

// Runs the current thread until it yields. Only its first start needs a context, which is slower than a jump.
static void resume(void) {
    if (_setjmp(scheduler)) return;
    if (threads[current].started) _longjmp(threads[current].context, 1);
    static ucontext_t start;
    threads[current].started = true;
    getcontext(&start);
    start.uc_stack = (stack_t){.ss_sp = malloc(STACK_BYTES), .ss_size = STACK_BYTES};
    if (!start.uc_stack.ss_sp) abort();
    makecontext(&start, fiber, 0);
    setcontext(&start);
}

// The lanes with the highest priority run next: those in the deepest call, and among them those at the lowest number.
static uint64_t priority(const Thread *thread) {
    if (thread->done) return 0;
    return (uint64_t)(thread->depth + 1) << 32 | (UINT_MAX - thread->positions[thread->depth]);
}

// Runs a simdgroup up to a threadgroup barrier, and returns whether it met one.
static bool run_simdgroup(unsigned first) {
    unsigned end = first + simd_width < thread_count ? first + simd_width : thread_count;
    at_barrier = false;
    while (!at_barrier) {
        uint64_t highest = 0;
        for (unsigned lane = first; lane < end; lane++) {
            if (priority(&threads[lane]) > highest) highest = priority(&threads[lane]);
        }
        if (highest == 0) return false;
        for (unsigned lane = first; lane < end; lane++) threads[lane].active = priority(&threads[lane]) == highest;
        for (current = first; current < end; current++) {
            if (threads[current].active) resume();
        }
    }
    return true;
}

static void run_threadgroup(unsigned count) {
    thread_count = count;
    for (unsigned index = 0; index < count; index++) threads[index].done = false;
    // Each round takes every simdgroup to the next barrier.
    bool waiting = true;
    while (waiting) {
        waiting = false;
        for (unsigned first = 0; first < count; first += simd_width) waiting |= run_simdgroup(first);
    }
}
