// What the lanes of a simdgroup do together: shuffles, reductions, votes, matrices and async copies.
//
// An exchange has two waits. Each lane shows its operands and yields, so that every active lane has done so. Then it
// computes its own result from theirs and yields again, so that no lane's operands go while another still needs them.

// The operands of a lane among the `width` around this thread, or null if it takes no part.
static const Slot *lane_slots(unsigned width, unsigned lane) {
    unsigned thread = current - current % width + lane;
    return lane < width && thread < thread_count && threads[thread].active ? threads[thread].slots : NULL;
}

// A bit for each active lane of the group.
static uint64_t active_lanes(unsigned width) {
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < width; lane++) {
        if (lane_slots(width, lane)) mask |= UINT64_C(1) << lane;
    }
    return mask;
}

// A bit for each active lane whose operand is true.
static uint64_t ballot(const Intrinsic *call, unsigned width) {
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < width; lane++) {
        const Slot *slots = lane_slots(width, lane);
        if (slots && BITS(1, 0)) mask |= UINT64_C(1) << lane;
    }
    return mask;
}

static void shuffle(const Intrinsic *call, Slot *slots, const char *stem, unsigned width) {
    unsigned self = current % width;
    unsigned amount = BITS(2, 0);
    // The result is this operand of this lane.
    unsigned operand = 1;
    unsigned lane;
    if (IS("shuffle") || IS("broadcast")) {
        lane = amount;
    } else if (IS("broadcast_first")) {
        lane = __builtin_ctzll(active_lanes(width));
    } else if (IS("shuffle_xor")) {
        lane = self ^ amount;
    } else if (IS("shuffle_up")) {
        lane = amount <= self ? self - amount : self;
    } else if (IS("shuffle_down")) {
        lane = self + amount < width ? self + amount : self;
    } else if (IS("shuffle_rotate_up") || IS("shuffle_rotate_down")) {
        lane = (IS("shuffle_rotate_up") ? self - amount : self + amount) % width;
    } else if (IS("shuffle_and_fill_up") || IS("shuffle_and_fill_down")) {
        int delta = BITS(3, 0);
        // The modulo is optional, and reads as 0 without it.
        int modulo = BITS(4, 0) ? BITS(4, 0) : width;
        int place = (int)self % modulo + (IS("shuffle_and_fill_up") ? -delta : delta);
        operand = place < 0 || place >= modulo ? 2 : 1;
        lane = self - self % modulo + (place + modulo) % modulo;
    } else {
        unsupported(call->name);
    }
    // An inactive lane gives zero, which the result already is.
    if (lane_slots(width, lane)) slots[0] = lane_slots(width, lane)[operand];
}

// Combines the active lanes below `end`.
static void reduce(const Intrinsic *call, Slot *slots, const char *stem, unsigned width, unsigned end) {
    Shape shape = call->shapes[0];
    for (unsigned index = 0; index < shape.length; index++) {
        // The total of no lanes, which only an exclusive sum or product gives.
        uint64_t total = IS("product") ? 1 : 0;
        if (is_real(shape)) total = encode(shape.kind, IS("product") ? 1.0 : -0.0);
        bool is_first = true;
        for (unsigned lane = 0; lane < end; lane++) {
            if (!lane_slots(width, lane)) continue;
            uint64_t bits = get(shape, &lane_slots(width, lane)[1], index);
            total = is_first ? bits : combine(stem, shape, call->is_signed, total, bits);
            is_first = false;
        }
        RETURN_BITS(index, total);
    }
}

static void simd(const Intrinsic *call, Slot *slots) {
    // `quad_` is as long as `simd_`.
    const char *stem = call->stem + strlen("simd_");
    unsigned width = after(call->stem, "quad_") ? 4 : simd_width;
    unsigned self = current % width;
    // These only look at a ballot that was taken before.
    if (IS("vote_all") || IS("vote_any")) {
        uint64_t mask = BITS(1, 0) & ones(width);
        RETURN_BITS(0, IS("vote_all") ? mask == ones(width) : mask != 0);
        return;
    }
    threads[current].slots = slots;
    yield();
    if (after(stem, "shuffle") || after(stem, "broadcast")) {
        shuffle(call, slots, stem, width);
    } else if (IS("ballot")) {
        RETURN_BITS(0, ballot(call, width));
    } else if (IS("active_threads_mask")) {
        RETURN_BITS(0, active_lanes(width));
    } else if (IS("all")) {
        RETURN_BITS(0, ballot(call, width) == active_lanes(width));
    } else if (IS("any")) {
        RETURN_BITS(0, ballot(call, width) != 0);
    } else if (IS("is_first")) {
        RETURN_BITS(0, (active_lanes(width) & ones(self)) == 0);
    } else if (after(stem, "prefix_inclusive_")) {
        reduce(call, slots, after(stem, "prefix_inclusive_"), width, self + 1);
    } else if (after(stem, "prefix_exclusive_")) {
        reduce(call, slots, after(stem, "prefix_exclusive_"), width, self);
    } else {
        reduce(call, slots, stem, width, width);
    }
    yield();
}

static void is_uniform(const Intrinsic *call, Slot *slots) {
    threads[current].slots = slots;
    yield();
    bool all_equal = true;
    for (unsigned lane = 0; lane < simd_width; lane++) {
        const Slot *other = lane_slots(simd_width, lane);
        for (unsigned index = 0; other && index < call->shapes[1].length; index++) {
            if (get(call->shapes[1], &other[1], index) != BITS(1, index)) all_equal = false;
        }
    }
    RETURN_BITS(0, all_equal);
    yield();
}

// An element of a matrix operand, from the lane that holds it. Each lane holds two neighbours in a row. From the
// lowest, bits 1, 2 and 4 of its number give the row, and bits 0 and 3 give the pair of columns.
static double element(const Intrinsic *call, unsigned operand, unsigned row, unsigned column) {
    unsigned lane = (column >> 1 & 1) | (row & 3) << 1 | (column >> 2) << 3 | (row >> 2) << 4;
    const Slot *slots = lane_slots(32, lane);
    return slots ? REAL(operand, column & 1) : NAN;
}

// Where a load or store finds an element. Its last four operands are the pointer and three of addressing.
static char *element_address(const Intrinsic *call, const Slot *slots, Shape matrix, uint64_t row, uint64_t column) {
    unsigned last = call->operands;
    uint64_t index;
    if (call->shapes[last].length == 2) {
        // From AIR 2.8 they are the dimensions, the strides and the origin.
        unsigned strides = last - 1, origin = last;
        index = (row + BITS(origin, 1)) * BITS(strides, 1) + (column + BITS(origin, 0)) * BITS(strides, 0);
    } else {
        // Before that they are the elements in a row, the origin, and whether to transpose.
        unsigned pitch = last - 2, origin = last - 1;
        bool transposed = BITS(last, 0);
        uint64_t y = (transposed ? column : row) + BITS(origin, 1);
        uint64_t x = (transposed ? row : column) + BITS(origin, 0);
        index = y * BITS(pitch, 0) + x;
    }
    return POINTER(last - 3) + index * element_size(matrix);
}

static void matrix(const Intrinsic *call, Slot *slots) {
    const char *stem = after(call->stem, "simdgroup_matrix_8x8_");
    unsigned lane = current % 32;
    unsigned row = (lane >> 1 & 3) + 4 * (lane >> 4);
    bool exchanges = !after(stem, "init_");
    threads[current].slots = slots;
    if (exchanges) yield();
    for (unsigned index = 0; index < 2; index++) {
        unsigned column = 2 * (lane & 1) + 4 * (lane >> 3 & 1) + index;
        if (IS("init_filled") || IS("init_diag")) {
            RETURN_BITS(index, IS("init_filled") || row == column ? BITS(1, 0) : 0);
        } else if (IS("load")) {
            RETURN_BITS(index, get(call->shapes[0], element_address(call, slots, call->shapes[0], row, column), 0));
        } else if (IS("store")) {
            put(call->shapes[1], element_address(call, slots, call->shapes[1], row, column), 0, BITS(1, index));
        } else if (IS("multiply") || IS("multiply_accumulate")) {
            // `multiply` has no addend, which then reads as 0.
            double sum = REAL(3, index);
            for (unsigned k = 0; k < 8; k++) sum += element(call, 1, row, k) * element(call, 2, k, column);
            RETURN_REAL(index, sum);
        } else {
            unsupported(call->name);
        }
    }
    if (exchanges) yield();
}

// The operands of `simdgroup_async_copy_2d`. A pitch and a step are the distances between rows and between columns.
enum {
    ELEMENT_SIZE = 1,
    TARGET = 3,
    TARGET_PITCH,
    TARGET_STEP,
    TARGET_TILE,
    SOURCE,
    SOURCE_PITCH,
    SOURCE_STEP,
    SOURCE_TILE,
    OFFSET,
    CLAMPS,
};

// Outside the source tile, an element is zero or that of the nearest edge.
static void copy_element(const Intrinsic *call, const Slot *slots, int64_t x, int64_t y) {
    int64_t size = BITS(ELEMENT_SIZE, 0);
    int64_t wanted[2] = {x + BITS(OFFSET, 0), y + BITS(OFFSET, 1)};
    int64_t nearest[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        nearest[axis] = least(greatest(wanted[axis], 0), (int64_t)BITS(SOURCE_TILE, axis) - 1);
    }
    bool source_is_empty = nearest[0] < 0 || nearest[1] < 0;
    bool is_inside = wanted[0] == nearest[0] && wanted[1] == nearest[1];
    char *target = POINTER(TARGET) + size * (y * BITS(TARGET_PITCH, 0) + x * BITS(TARGET_STEP, 0));
    if (!source_is_empty && (is_inside || BITS(CLAMPS, 0))) {
        int64_t index = nearest[1] * BITS(SOURCE_PITCH, 0) + nearest[0] * BITS(SOURCE_STEP, 0);
        memcpy(target, POINTER(SOURCE) + size * index, size);
    } else {
        memset(target, 0, size);
    }
}

// Every lane makes the whole copy, so nothing is left to wait for.
static void async_copy(const Intrinsic *call, Slot *slots) {
    yield();
    if (call->operands == 5) {
        // The form with one dimension has a size, an alignment, a target, a source and a count.
        memcpy(POINTER(3), POINTER(4), BITS(1, 0) * BITS(5, 0));
    } else {
        for (int64_t y = 0; y < (int64_t)BITS(TARGET_TILE, 1); y++) {
            for (int64_t x = 0; x < (int64_t)BITS(TARGET_TILE, 0); x++) copy_element(call, slots, x, y);
        }
    }
    yield();
}
