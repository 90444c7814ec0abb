// The program: reads a launch from standard input, runs it, and writes the buffers to standard output.
// launch.rs writes the format.

enum { MAX_PARAMETERS = 128, MAX_BUFFERS = 64, PARAMETER_BYTES = 32 };
// Kernels load from beyond their buffers and ignore the value, so each has this much room on either side.
enum { MARGIN = 1 << 20 };
enum { BUFFER_ALIGN = 256 };

typedef struct {
    // The name of a built-in, or else empty.
    char builtin[64];
    Shape shape;
    char *address;
} Parameter;

// An address in a buffer. If the kernel leaves it alone, the bytes that it covered come back.
typedef struct {
    char *place;
    char *address;
    char covered[8];
} Pointer;

static Parameter parameters[MAX_PARAMETERS];
static unsigned parameter_count;
static char *buffers[MAX_BUFFERS];
static size_t buffer_lengths[MAX_BUFFERS], buffer_count;
static Pointer *pointers;
static size_t pointer_count;

// The size of the grid, in threads and in threadgroups.
static uint64_t grid[3], groups[3];
// The size of a whole threadgroup.
static uint64_t full[3];
// The position and the size of the running one, which is smaller at the edge of the grid.
static uint64_t group[3], size[3];

// glue.rs defines these.
void host_initialise(void);
void host_start_threadgroup(void);
void host_kernel(const void *arguments);

static uint64_t divide_up(uint64_t count, uint64_t each) { return (count + each - 1) / each; }

static uint64_t builtin(const char *stem, unsigned axis) {
    uint64_t local[3] = {current % size[0], current / size[0] % size[1], current / size[0] / size[1]};
    uint64_t whole = full[0] * full[1] * full[2];
    if (IS("thread_position_in_grid")) return group[axis] * full[axis] + local[axis];
    if (IS("thread_position_in_threadgroup")) return local[axis];
    if (IS("thread_index_in_threadgroup")) return current;
    if (IS("threadgroup_position_in_grid")) return group[axis];
    if (IS("threads_per_grid")) return grid[axis];
    if (IS("threadgroups_per_grid")) return groups[axis];
    if (IS("threads_per_threadgroup")) return size[axis];
    if (IS("dispatch_threads_per_threadgroup")) return full[axis];
    if (IS("thread_index_in_simdgroup")) return current % simd_width;
    if (IS("simdgroup_index_in_threadgroup")) return current / simd_width;
    if (IS("simdgroups_per_threadgroup")) return divide_up(thread_count, simd_width);
    if (IS("dispatch_simdgroups_per_threadgroup")) return divide_up(whole, simd_width);
    if (IS("threads_per_simdgroup") || IS("thread_execution_width") || IS("simdgroup_size")) return simd_width;
    if (IS("thread_index_in_quadgroup")) return current % 4;
    if (IS("quadgroup_index_in_threadgroup")) return current / 4;
    if (IS("quadgroups_per_threadgroup")) return divide_up(thread_count, 4);
    if (IS("dispatch_quadgroups_per_threadgroup")) return divide_up(whole, 4);
    unsupported(stem);
}

static void run_kernel(void) {
    unsigned char arguments[MAX_PARAMETERS][PARAMETER_BYTES];
    for (unsigned position = 0; position < parameter_count; position++) {
        const Parameter *parameter = &parameters[position];
        bool is_builtin = parameter->builtin[0] != 0;
        for (unsigned axis = 0; axis < parameter->shape.length && axis < 3; axis++) {
            uint64_t value = is_builtin ? builtin(parameter->builtin, axis) : (uintptr_t)parameter->address;
            put(parameter->shape, arguments[position], axis, value);
        }
    }
    host_kernel(arguments);
}

static void read_bytes(void *bytes, size_t count) {
    if (fread(bytes, 1, count, stdin) != count) abort();
}

static uint64_t read_word(void) {
    uint64_t word;
    read_bytes(&word, sizeof word);
    return word;
}

static uint64_t read_count(uint64_t most, const char *what) {
    uint64_t count = read_word();
    if (count > most) unsupported(what);
    return count;
}

// Zeros that are aligned as a buffer is, with a margin on either side.
static char *allocate(size_t length) {
    char *bytes = calloc(length + 2 * MARGIN + BUFFER_ALIGN, 1);
    if (!bytes) abort();
    size_t padding = (BUFFER_ALIGN - (uintptr_t)bytes % BUFFER_ALIGN) % BUFFER_ALIGN;
    return bytes + MARGIN + padding;
}

static void read_buffers(void) {
    buffer_count = read_count(MAX_BUFFERS, "more than 64 buffers");
    for (size_t index = 0; index < buffer_count; index++) {
        buffer_lengths[index] = read_word();
        buffers[index] = allocate(buffer_lengths[index]);
        read_bytes(buffers[index], buffer_lengths[index]);
    }
}

// Reads the position of a buffer and an offset in it. Gives null if there is no such buffer.
static char *read_place(void) {
    uint64_t buffer = read_word();
    uint64_t offset = read_word();
    return buffer < buffer_count ? buffers[buffer] + offset : NULL;
}

static void read_pointers(void) {
    pointer_count = read_word();
    pointers = (Pointer *)allocate(pointer_count * sizeof *pointers);
    for (Pointer *pointer = pointers; pointer < pointers + pointer_count; pointer++) {
        pointer->place = read_place();
        pointer->address = read_place();
        memcpy(pointer->covered, pointer->place, sizeof pointer->covered);
        memcpy(pointer->place, &pointer->address, sizeof pointer->address);
    }
}

static void read_parameters(void) {
    parameter_count = read_count(MAX_PARAMETERS, "more than 128 arguments");
    for (Parameter *parameter = parameters; parameter < parameters + parameter_count; parameter++) {
        read_bytes(parameter->builtin, sizeof parameter->builtin);
        parameter->shape.kind = 'i';
        parameter->shape.bits = read_word();
        parameter->shape.length = read_word();
        parameter->address = read_place();
        // Threadgroup memory, and a buffer that is not bound, get the margins as their memory.
        if (!parameter->address && !parameter->builtin[0]) parameter->address = allocate(0);
    }
}

static void run_grid(void) {
    for (unsigned axis = 0; axis < 3; axis++) groups[axis] = divide_up(grid[axis], full[axis]);
    for (uint64_t index = 0; index < groups[0] * groups[1] * groups[2]; index++) {
        uint64_t rest = index;
        for (unsigned axis = 0; axis < 3; axis++) {
            group[axis] = rest % groups[axis];
            rest /= groups[axis];
            uint64_t left = grid[axis] - group[axis] * full[axis];
            size[axis] = left < full[axis] ? left : full[axis];
        }
        host_start_threadgroup();
        run_threadgroup(size[0] * size[1] * size[2]);
    }
}

static void write_buffers(void) {
    for (Pointer *pointer = pointers; pointer < pointers + pointer_count; pointer++) {
        bool is_untouched = memcmp(pointer->place, &pointer->address, sizeof pointer->address) == 0;
        if (is_untouched) memcpy(pointer->place, pointer->covered, sizeof pointer->covered);
    }
    for (size_t index = 0; index < buffer_count; index++) fwrite(buffers[index], 1, buffer_lengths[index], stdout);
}

int main(void) {
    simd_width = read_word();
    read_bytes(grid, sizeof grid);
    read_bytes(full, sizeof full);
    read_buffers();
    read_pointers();
    read_parameters();

    host_initialise();
    run_grid();

    write_buffers();
    return fclose(stdout) != 0;
}
