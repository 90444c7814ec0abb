// A fiber for each thread, and the scheduler that keeps the lanes of a simdgroup in step.
//
// The blocks of a function are numbered so that every edge but those back to a loop's head goes up,
// and each loop takes one range of numbers. A lane waits at the start of each block, and the lanes
// that wait in the deepest call at the lowest number run next, together. So lanes rejoin as early as
// they can, and none runs on after a loop before all have left it.

enum { STACK_BYTES = 512 << 10, MAX_CALLS = 64 };

typedef struct {
    jmp_buf context;
    bool started, done, active;
    unsigned depth, positions[MAX_CALLS];
    // The operands of the exchange that it waits in.
    const Slot *slots;
} Thread;

static Thread threads[MAX_THREADS];
static jmp_buf scheduler;
static unsigned simd_width, thread_count, current;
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

void host_enter(void) {
    Thread *self = &threads[current];
    if (++self->depth == MAX_CALLS) unsupported("calls that nest 64 deep");
    self->positions[self->depth] = 0;
}

// `loop_end` is the number after the loop that this block heads.
void host_block(unsigned position, unsigned loop_end) {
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

static uint64_t urgency(const Thread *thread) {
    return thread->done ? 0 : (uint64_t)(thread->depth + 1) << 32 | (UINT_MAX - thread->positions[thread->depth]);
}

// Runs a simdgroup up to a threadgroup barrier, and returns whether it met one.
static bool run_simdgroup(unsigned first) {
    unsigned end = first + simd_width < thread_count ? first + simd_width : thread_count;
    for (at_barrier = false; !at_barrier;) {
        uint64_t most = 0;
        for (unsigned lane = first; lane < end; lane++) {
            if (urgency(&threads[lane]) > most) most = urgency(&threads[lane]);
        }
        if (most == 0) return false;
        for (unsigned lane = first; lane < end; lane++) threads[lane].active = urgency(&threads[lane]) == most;
        for (current = first; current < end; current++) {
            if (threads[current].active) resume();
        }
    }
    return true;
}

static void run_threadgroup(unsigned count) {
    thread_count = count;
    for (unsigned index = 0; index < count; index++) threads[index].done = false;
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (unsigned first = 0; first < count; first += simd_width) waiting |= run_simdgroup(first);
    }
}
