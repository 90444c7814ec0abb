// The program: reads a launch from standard input, runs it, and writes the buffers to standard output.
// launch.rs writes the format.

enum { MAX_PARAMETERS = 128, MAX_BUFFERS = 64, PARAMETER_BYTES = 32 };
// Kernels load from beyond their buffers and ignore the value, so each has this much room on either side.
enum { MARGIN = 1 << 20 };

typedef struct {
    // The name of a built-in, or else empty.
    char builtin[64];
    Shape shape;
    char *address;
} Parameter;

// An address in a buffer. If the kernel leaves it alone, the bytes that it covered come back.
typedef struct {
    char *place, *address, covered[8];
} Pointer;

static Parameter parameters[MAX_PARAMETERS];
static unsigned parameter_count;
// The grid in threads and in threadgroups, a whole threadgroup, and the position and size of the running one.
static uint64_t grid[3], groups[3], full[3], group[3], size[3];

void host_initialise(void);
void host_kernel(const void *arguments);

static uint64_t parts(uint64_t count, uint64_t each) { return (count + each - 1) / each; }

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
    if (IS("simdgroups_per_threadgroup")) return parts(thread_count, simd_width);
    if (IS("dispatch_simdgroups_per_threadgroup")) return parts(whole, simd_width);
    if (IS("threads_per_simdgroup") || IS("thread_execution_width") || IS("simdgroup_size")) return simd_width;
    if (IS("thread_index_in_quadgroup")) return current % 4;
    if (IS("quadgroup_index_in_threadgroup")) return current / 4;
    if (IS("quadgroups_per_threadgroup")) return parts(thread_count, 4);
    if (IS("dispatch_quadgroups_per_threadgroup")) return parts(whole, 4);
    unsupported(stem);
}

static void run_kernel(void) {
    unsigned char arguments[MAX_PARAMETERS][PARAMETER_BYTES];
    for (unsigned position = 0; position < parameter_count; position++) {
        const Parameter *it = &parameters[position];
        for (unsigned axis = 0; axis < it->shape.length && axis < 3; axis++) {
            put(it->shape, arguments[position], axis, *it->builtin ? builtin(it->builtin, axis) : (uintptr_t)it->address);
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

static char *allocate(size_t length) {
    char *bytes = calloc(length + 2 * MARGIN + 256, 1);
    if (!bytes) abort();
    return bytes + MARGIN + -(uintptr_t)bytes % 256;
}

int main(void) {
    simd_width = read_word();
    read_bytes(grid, sizeof grid);
    read_bytes(full, sizeof full);

    char *buffers[MAX_BUFFERS];
    size_t lengths[MAX_BUFFERS], buffer_count = read_count(MAX_BUFFERS, "more than 64 buffers");
    for (size_t index = 0; index < buffer_count; index++) {
        lengths[index] = read_word();
        buffers[index] = allocate(lengths[index]);
        read_bytes(buffers[index], lengths[index]);
    }
    size_t pointer_count = read_word();
    Pointer *pointers = (Pointer *)allocate(pointer_count * sizeof *pointers);
    for (Pointer *it = pointers; it < pointers + pointer_count; it++) {
        uint64_t words[4];
        read_bytes(words, sizeof words);
        *it = (Pointer){.place = buffers[words[0]] + words[1], .address = buffers[words[2]] + words[3]};
        memcpy(it->covered, it->place, sizeof it->covered);
        memcpy(it->place, &it->address, sizeof it->address);
    }
    parameter_count = read_count(MAX_PARAMETERS, "more than 128 arguments");
    for (Parameter *it = parameters; it < parameters + parameter_count; it++) {
        read_bytes(it->builtin, sizeof it->builtin);
        uint64_t words[4];
        read_bytes(words, sizeof words);
        it->shape = (Shape){'i', words[0], words[1]};
        it->address = words[2] < buffer_count ? buffers[words[2]] + words[3] : *it->builtin ? NULL : allocate(0);
    }

    host_initialise();
    for (unsigned axis = 0; axis < 3; axis++) groups[axis] = parts(grid[axis], full[axis]);
    for (uint64_t index = 0; index < groups[0] * groups[1] * groups[2]; index++) {
        for (uint64_t axis = 0, rest = index; axis < 3; rest /= groups[axis++]) {
            group[axis] = rest % groups[axis];
            uint64_t left = grid[axis] - group[axis] * full[axis];
            size[axis] = left < full[axis] ? left : full[axis];
        }
        run_threadgroup(size[0] * size[1] * size[2]);
    }
    for (Pointer *it = pointers; it < pointers + pointer_count; it++) {
        if (memcmp(it->place, &it->address, sizeof it->address) == 0) memcpy(it->place, it->covered, sizeof it->covered);
    }
    for (size_t index = 0; index < buffer_count; index++) fwrite(buffers[index], 1, lengths[index], stdout);
    return fclose(stdout) != 0;
}
