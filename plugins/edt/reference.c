/* The plain pass: a stack of parabolas, as in Meijster, Roerdink and Hesselink, "A general
 * algorithm for computing distance transforms in linear time", 2000. It takes any work. */
#include "element.h"
#include "pipeline.h"

/* The candidate `at` is the lowest from `start` up to the next parabola's start. */
typedef struct parabola {
    int64_t square;
    int32_t at, start;
} parabola;

static int64_t height(const parabola *curve, int64_t weight, int x) {
    return curve->square + weight * (x - curve->at) * (x - curve->at);
}

/* Gives the number of parabolas on the envelope. */
static int stack_parabolas(const int64_t *squares, const edt_axis *axis, int64_t beyond,
                           parabola *stack) {
    const int64_t weight = axis->weight;
    int count = 0;
    for (int at = 0; at < axis->extent; at++) {
        parabola next = {squares[at], at, 0};
        if (next.square == beyond)
            continue;
        while (count > 0 && height(&next, weight, stack[count - 1].start) <
                                height(&stack[count - 1], weight, stack[count - 1].start))
            count--;
        if (count > 0) {
            const parabola *top = &stack[count - 1];
            const int64_t tie =
                (height(&next, weight, 0) - height(top, weight, 0)) / (2 * weight * (at - top->at));
            next.start = tie < axis->extent ? (int32_t)tie + 1 : axis->extent;
        }
        if (next.start < axis->extent)
            stack[count++] = next;
    }
    return count;
}

/* Replaces the squares by their envelope. */
static void solve_line(const edt_axis *axis, int64_t beyond, int64_t *squares, int32_t *winners,
                       parabola *stack) {
    int top = stack_parabolas(squares, axis, beyond, stack) - 1;
    if (top < 0) {
        memset(winners, 0, (size_t)axis->extent * sizeof *winners);
        return;
    }
    for (int x = axis->extent - 1; x >= 0; x--) {
        squares[x] = height(&stack[top], axis->weight, x);
        winners[x] = stack[top].at;
        top -= x == stack[top].start;
    }
}

static size_t tile_bytes(const edt_pass *pass) {
    const size_t lines = (size_t)edt_tile_lines(pass);
    return (size_t)pass->along.extent *
           (sizeof(parabola) + lines * (sizeof(int64_t) + sizeof(int32_t)));
}

static void solve_tile(const edt_work *shared_work, const edt_pass *shared_pass, int64_t first,
                       int count, void *memory) {
    /* No store can alias these copies, so their fields stay in registers. */
    const edt_work work = *shared_work;
    const edt_pass pass = *shared_pass;
    const int length = pass.along.extent;
    parabola *stack = memory;
    int64_t *squares = (int64_t *)(stack + length);
    int32_t *winners = (int32_t *)(squares + (size_t)count * (size_t)length);
    edt_line lines[EDT_TILE];
    for (int line = 0; line < count; line++)
        lines[line] = edt_line_numbered(&work, &pass, first + line);
    for (int x = 0; x < length; x++)
        for (int line = 0; line < count; line++)
            squares[(int64_t)line * length + x] = edt_load(&work, &pass, &lines[line], x);
    for (int64_t line = 0; line < count; line++)
        solve_line(&pass.along, work.beyond, squares + line * length, winners + line * length,
                   stack);
    for (int x = 0; x < length; x++)
        for (int line = 0; line < count; line++)
            edt_store(&work, &pass, &lines[line], x, squares[(int64_t)line * length + x]);
    for (int64_t line = 0; work.sweep.nearest && line < count; line++) {
        const int64_t start = line * length;
        for (int x = 0; x < length; x++)
            edt_store_winner(&work, &pass, &lines[line], x, squares[start + x], winners[start + x]);
        for (int x = 0; pass.last && x < length; x++)
            edt_finish_site(&work, &pass, &lines[line], x, squares[start + x], winners[start + x]);
    }
}

const edt_kernels EDT_REFERENCE = {tile_bytes, solve_tile};
