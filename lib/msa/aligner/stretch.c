/* In a repeat or a run of N, many placements are equally good, and they split the vote. So a
 * stretch first runs on from the matches on either side for as long as nothing speaks against it.
 * What is left is an insertion. */
#include "msa/aligner/stretch.h"

typedef enum { TAKE, PASS_OVER, STOP } verdict;

/* An ambiguous base passes over other rows' insertions, if it has columns to spare. */
static verdict judge(const row_view *view, stretch loose, size_t base, size_t place)
{
    const view_column *column = &view->columns[place];
    const uint8_t own = view->row->bases[base];
    const bool spare = loose.to - loose.from > loose.end - loose.first;
    if (!column->shared || (own == BASE_AMBIGUOUS && column->filled < 0.5f && spare)) {
        return PASS_OVER;
    }
    return own == column->usual_base || own == BASE_AMBIGUOUS ||
                   column->usual_base == BASE_AMBIGUOUS
               ? TAKE
               : STOP;
}

/* Gives what is left after running on from the start of the stretch, or else from its end. */
static stretch run_on(const row_view *view, stretch loose, bool from_start)
{
    stretch left = loose;
    while (loose.first < loose.end && loose.from < loose.to) {
        const size_t base = from_start ? loose.first : loose.end - 1;
        const size_t place = from_start ? loose.from : loose.to - 1;
        const verdict found = judge(view, loose, base, place);
        if (found == STOP) {
            break;
        }
        const size_t taken = found == TAKE;
        loose = from_start ? (stretch){base + taken, loose.end, place + 1, loose.to}
                           : (stretch){loose.first, base + 1 - taken, loose.from, place};
        if (taken) {
            view->row->wishes[base] = wish_column(view->columns[place].column);
            left = loose;
        }
    }
    return left;
}

static bool is_occupied(const row_view *view, size_t column)
{
    const view_column *seen = &view->columns[view->places[column]];
    return seen->column == column && seen->occupancy > 0;
}

/* An insertion takes columns that no partner uses while there are any, which keeps a large
 * alignment narrow. */
static void insert(const row_view *view, stretch loose)
{
    const size_t from = loose.from > 0 ? view->columns[loose.from - 1].column + 1 : 0;
    const size_t to = loose.to < view->width ? view->columns[loose.to].column : view->work->width;
    size_t column = from;
    for (size_t base = loose.first; base < loose.end; base++) {
        while (column < to && is_occupied(view, column)) {
            column++;
        }
        view->row->wishes[base] = column < to ? wish_column(column++) : wish_new_column(to);
    }
}

void settle_stretch(const row_view *view, stretch loose)
{
    const bool overhangs_start = loose.first == 0 && loose.end < view->row->length;
    const bool overhangs_end = loose.end == view->row->length;
    if (!overhangs_start) {
        loose = run_on(view, loose, true);
    }
    if (!overhangs_end) {
        loose = run_on(view, loose, false);
    }
    /* An overhang stays beside the rest of its row, however far the alignment goes on. */
    const size_t near = 4 * (loose.end - loose.first);
    if (overhangs_start && loose.to - loose.from > near) {
        loose.from = loose.to - near;
    } else if (overhangs_end && loose.to - loose.from > near) {
        loose.to = loose.from + near;
    }
    insert(view, loose);
}
