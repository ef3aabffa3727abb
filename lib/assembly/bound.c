/* The bound that the solver for orders reaches in a short run, which is usually the optimum.
 *
 * If overlaps are exact, copies of a read are set aside first. That loses nothing: a read adds at
 * most its length wherever it goes, and exactly that beside its twin. If there are very many
 * overlaps, the shortest are all counted as the longest of them, which can only raise the bound. */
#include "assembly/bound.h"

#include "assembly/tours/tours.h"
#include "core/memory.h"

enum { MOST_LINKS = 1 << 20, LEAST_WORK = 1000000, WORK_FOR_A_READ = 10000 };

typedef struct {
    const uint16_t *overlaps;
    size_t read_count;
    bool exact;
    uint32_t *reads; /* but for the copies */
    size_t *tally;   /* of the overlaps of each length */
    size_t *starts;
    tour_link *links;
    tour_problem problem;
    tour_solver *solver;
} bounding;

static uint16_t overlap_of(const bounding *self, size_t a, size_t b)
{
    return self->overlaps[a * self->read_count + b];
}

static bool has_earlier_twin(const bounding *self, size_t read)
{
    const uint16_t length = overlap_of(self, read, read);
    for (size_t other = 0; other < read; other++) {
        if (overlap_of(self, read, other) == length && overlap_of(self, other, other) == length) {
            return true;
        }
    }
    return false;
}

/* Gives the summed length of the copies. */
static int64_t set_copies_aside(bounding *self)
{
    int64_t copied = 0;
    for (uint32_t read = 0; read < self->read_count; read++) {
        if (self->exact && has_earlier_twin(self, read)) {
            copied += overlap_of(self, read, read);
        } else {
            self->reads[self->problem.count++] = read;
        }
    }
    return copied;
}

/* Chooses the length up to which overlaps are not listed, and gives the count of longer ones. */
static size_t choose_links(bounding *self)
{
    uint16_t length = 0;
    for (size_t a = 0; a < self->problem.count; a++) {
        for (size_t b = 0; b < self->problem.count; b++) {
            const uint16_t overlap = a == b ? 0 : overlap_of(self, self->reads[a], self->reads[b]);
            self->tally[overlap]++;
            length = MAX(length, overlap);
        }
    }
    size_t count = 0;
    while (length > 0 && count + self->tally[length] <= MOST_LINKS) {
        count += self->tally[length--];
    }
    self->problem.otherwise = length;
    return count;
}

static bioopt_status list_links(bounding *self)
{
    TRY(ALLOC(self->tally, (size_t)UINT16_MAX + 1));
    TRY(ALLOC(self->starts, self->problem.count + 1));
    TRY(ALLOC(self->links, choose_links(self)));
    size_t count = 0;
    for (uint32_t a = 0; a < self->problem.count; a++) {
        for (uint32_t b = 0; b < self->problem.count; b++) {
            const uint16_t overlap = overlap_of(self, self->reads[a], self->reads[b]);
            if (overlap > self->problem.otherwise && a != b) {
                self->links[count++] = (tour_link){b, overlap};
            }
        }
        self->starts[a + 1] = count;
    }
    self->problem.starts = self->starts;
    self->problem.links = self->links;
    return BIOOPT_OK;
}

static bioopt_status find_bound(bounding *self, int64_t *bound)
{
    TRY(ALLOC(self->reads, self->read_count));
    const int64_t copied = set_copies_aside(self);
    TRY(list_links(self));
    TRY(tour_solver_create(&self->problem, 0, &self->solver));
    const uint64_t limit = LEAST_WORK + WORK_FOR_A_READ * self->problem.count;
    for (run_report report = {0}; !report.complete && report.work[0] < limit;) {
        TRY(tour_solver_round(self->solver, false, &report));
    }
    *bound = copied + (int64_t)tour_solver_answer(self->solver).bound;
    return BIOOPT_OK;
}

bioopt_status overlap_bound(const uint16_t *overlaps, size_t count, bool exact, int64_t *bound)
{
    bounding self = {.overlaps = overlaps, .read_count = count, .exact = exact};
    const bioopt_status status = find_bound(&self, bound);
    tour_solver_destroy(self.solver);
    memory_free(self.reads);
    memory_free(self.tally);
    memory_free(self.starts);
    memory_free(self.links);
    return status;
}
