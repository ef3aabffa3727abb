/* A move picks a residue and a cell beside it. If the cell is empty, the chain is pulled through it
 * (Lesh, Mitzenmacher and Whitesides 2003). If not, the two residues are bonded and other bonds are
 * cut to leave one chain (Deutsch 1997), which works even in a dense core.
 *
 * Either way, a stretch of residues takes new cells, of which all but two at most were already in
 * use. So a move is tried by painting each of those cells with its new kind and summing the changes
 * in energy. The rise that will be allowed is drawn first, and a move that has gone far beyond it
 * is given up half done. That breaks detailed balance: this is a search, not a sampler. */
#include "hp/stochastic/walker.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_MOVED = 128, /* residues: longer moves are slow, and hardly ever taken */
    MOST_VACATED = 2,
    PROBES = 3, /* for a place to let a ring in */
    /* Costs, in parts of a tick. */
    TICK = 64,
    COST_OF_PICK = 112,
    COST_OF_TRIAL = 160,
    COST_OF_LOOK = 7
};

static int32_t *changes_of(const walk_rules *rules, size_t old, size_t new)
{
    return rules->changes + (old * rules->colours + new) * rules->colours;
}

/* A move that is half done may hold a repulsion that the rest of it will end. */
static int32_t worst_repulsion(const terrain *ground)
{
    int32_t worst = 0;
    for (size_t a = 1; a < ground->colours; a++) {
        for (size_t b = 1; b < ground->colours; b++) {
            worst = MAX(worst, ground->energies[a][b]);
        }
    }
    return worst;
}

bioopt_status walk_rules_init(walk_rules *rules, const terrain *ground)
{
    const size_t length = ground->chain->length;
    const size_t colours = ground->colours;
    *rules = (walk_rules){.space = ground->space,
                          .length = (int)length,
                          .neighbours = ground->chain->grid->neighbours,
                          .colours = colours};
    const double slack_a_side = 0.4 * ground->strong + 1.5 * worst_repulsion(ground);
    rules->slack = (int64_t)(slack_a_side * (double)rules->neighbours);
    TRY(ALLOC(rules->kinds, length + 1));
    TRY(ALLOC(rules->changes, colours * colours * colours));
    for (size_t i = 1; i <= length; i++) {
        rules->kinds[i] = terrain_colour(ground, i - 1);
        rules->bonded += ground->energies[rules->kinds[i - 1]][rules->kinds[i]];
    }
    for (size_t old = 0; old < colours; old++) {
        for (size_t new = 0; new < colours; new ++) {
            for (size_t other = 0; other < colours; other++) {
                changes_of(rules, old, new)[other] =
                    ground->energies[new][other] - ground->energies[old][other];
            }
        }
    }
    return BIOOPT_OK;
}

void walk_rules_clear(walk_rules *rules)
{
    memory_free(rules->kinds);
    memory_free(rules->changes);
}

bioopt_status walker_init(walker *self, const walk_rules *rules, rng random)
{
    *self = (walker){.rules = *rules, .random = random};
    TRY(ALLOC_ALIGNED(self->cells, (size_t)rules->length + 1));
    TRY(ALLOC(self->residues, (size_t)rules->space.mask + 1));
    return ALLOC(self->paint, (size_t)rules->space.mask + 1);
}

void walker_clear(walker *self)
{
    memory_free(self->cells);
    memory_free(self->residues);
    memory_free(self->paint);
}

/* Gives the change in energy, in which bonds count as contacts. */
SPECIALISED int32_t repaint(const walker *self, size_t neighbours, cell place, uint8_t kind)
{
    const int32_t *changes = changes_of(&self->rules, self->paint[place], kind);
    int32_t change = 0;
#pragma GCC unroll 12
    for (size_t step = 0; step < neighbours; step++) {
        change += changes[self->paint[torus_next(&self->rules.space, place, step)]];
    }
    self->paint[place] = kind;
    return change;
}

bool walker_load(walker *self, const cell *cells)
{
    const walk_rules *rules = &self->rules;
    for (int i = 1; i <= rules->length; i++) {
        self->paint[self->cells[i]] = 0;
        self->residues[self->cells[i]] = 0;
    }
    int64_t energy = -rules->bonded;
    for (int i = 1; i <= rules->length; i++) {
        if (self->paint[cells[i - 1]]) {
            return false;
        }
        self->cells[i] = cells[i - 1];
        self->residues[cells[i - 1]] = (uint16_t)i;
        energy += repaint(self, rules->neighbours, cells[i - 1], rules->kinds[i]);
    }
    self->energy = (int32_t)energy;
    return true;
}

void walker_save(const walker *self, cell *cells)
{
    memcpy(cells, self->cells + 1, (size_t)self->rules.length * sizeof *cells);
}

/* A move on trial. The residues from `first`, going `way` along the chain, take the first `moved`
 * of the painted cells; the rest are vacated. */
typedef struct {
    walker *owner;
    size_t neighbours;
    int first;
    int way;
    int moved;
    int painted;
    int64_t change;
    int64_t hopeless; /* a change at which to give up */
    cell *cells;
} trial;

SPECIALISED void paint(trial *move, cell place, uint8_t kind)
{
    move->change += repaint(move->owner, move->neighbours, place, kind);
    move->cells[move->painted++] = place;
}

SPECIALISED int next_residue(const trial *move)
{
    return move->first + move->way * move->moved;
}

SPECIALISED void put_next(trial *move, cell place)
{
    paint(move, place, move->owner->rules.kinds[next_residue(move)]);
    move->moved++;
}

SPECIALISED bool is_residue(const walker *self, int i)
{
    return (unsigned)(i - 1) < (unsigned)self->rules.length;
}

SPECIALISED bool touches(const walker *self, int i, cell place)
{
    return torus_adjacent(&self->rules.space, self->cells[i], place);
}

SPECIALISED cell beside(const walker *self, size_t neighbours, cell place, uint16_t bits)
{
    return torus_next(&self->rules.space, place, bits * neighbours >> 16);
}

/* Each move below returns whether it was completed. */

/* The residues that have moved draw the next ones after them, each into the cell of the one `lag`
 * places ahead, until the chain is whole. */
SPECIALISED bool drag(trial *move, int lag)
{
    const walker *self = move->owner;
    int i = next_residue(move);
    for (; is_residue(self, i) && !touches(self, i, move->cells[move->moved - 1]); i += move->way) {
        if (move->change > move->hopeless || move->moved == MOST_MOVED) {
            return false;
        }
        put_next(move, self->cells[i - lag * move->way]);
    }
    for (int behind = 1; behind <= lag; behind++) {
        paint(move, self->cells[i - behind * move->way], 0);
    }
    return true;
}

/* Moves the first residue to an empty cell beside the one before it. */
SPECIALISED bool pull(trial *move, cell place)
{
    const walker *self = move->owner;
    const int i = move->first;
    const int next = i + move->way;
    if (!is_residue(self, next) || touches(self, next, place) ||
        (move->neighbours > 4 && touches(self, i, place))) {
        put_next(move, place);
        return drag(move, 1);
    }
    const cell corner =
        (place + self->cells[i] - self->cells[i - move->way]) & self->rules.space.mask;
    if (self->paint[corner]) {
        return false;
    }
    put_next(move, place);
    put_next(move, corner);
    return drag(move, 2);
}

/* Leads the first residue, an end of the chain, through an empty cell and into another. */
SPECIALISED bool pull_end(trial *move, cell through, uint16_t bits)
{
    const cell place = beside(move->owner, move->neighbours, through, bits);
    if (move->owner->paint[place]) {
        return false;
    }
    put_next(move, place);
    put_next(move, through);
    return drag(move, 2);
}

/* The next residues take the cells of `count` others, from `from` and going `way`. */
SPECIALISED bool follow(trial *move, int from, int way, int count)
{
    for (int i = 0; i < count; i++) {
        if (move->change > move->hopeless || move->moved == MOST_MOVED) {
            return false;
        }
        put_next(move, move->owner->cells[from + i * way]);
    }
    return true;
}

/* The residues from `low` to `high` form a ring, and those on either side of it touch. */
typedef struct {
    int low;
    int high;
} ring;

SPECIALISED int round_ring(ring loop, int i, int way)
{
    const int next = i + way;
    const int wrapped = way > 0 ? loop.low : loop.high;
    return next < loop.low || next > loop.high ? wrapped : next;
}

/* Cuts the ring out, and lets it in after the residue `host`, from `entry` and going `way`. */
SPECIALISED bool splice(trial *move, ring loop, int host, int entry, int way)
{
    const int size = loop.high - loop.low + 1;
    const int before_wrap = way > 0 ? loop.high - entry + 1 : entry - loop.low + 1;
    move->first = MIN(host + 1, loop.low);
    move->way = 1;
    return follow(move, loop.high + 1, 1, host - loop.high) &&
           follow(move, entry, way, before_wrap) &&
           follow(move, way > 0 ? loop.low : loop.high, way, size - before_wrap) &&
           follow(move, host + 1, 1, loop.low - 1 - host);
}

/* Looks in a few places for a bond that lies beside one of the ring's. */
SPECIALISED bool move_ring(trial *move, ring loop)
{
    walker *self = move->owner;
    uint64_t bits = rng_next(&self->random);
    for (int probe = 0; probe < PROBES; probe++, bits >>= 16) {
        const int entry = loop.low + (int)((bits & 0xff) * (size_t)(loop.high - loop.low + 1) >> 8);
        const int host =
            self->residues[beside(self, move->neighbours, self->cells[entry], (uint16_t)bits)];
        if (host == 0 || host == self->rules.length ||
            (host >= loop.low - 1 && host <= loop.high)) {
            continue;
        }
        const cell after = self->cells[host + 1];
        const int way = touches(self, round_ring(loop, entry, 1), after) ? -1 : 1;
        if (touches(self, round_ring(loop, entry, -way), after)) {
            return splice(move, loop, host, entry, way);
        }
    }
    return false;
}

/* Bonds two residues that are in contact. */
SPECIALISED bool rebridge(trial *move, int i, int other)
{
    const walker *self = move->owner;
    const int span = abs(other - i);
    if (span == 1) {
        return false;
    }
    const int way = other > i ? 1 : -1;
    if (!is_residue(self, other + way) || touches(self, other + way, self->cells[i + way])) {
        move->first = i + way;
        move->way = way;
        return follow(move, other, -way, span);
    }
    return span > 2 && way == move->way && touches(self, other - way, self->cells[i + way]) &&
           move_ring(move, (ring){MIN(i, other) + 1, MAX(i, other) - 1});
}

SPECIALISED bool propose(trial *move, uint64_t bits)
{
    const walker *self = move->owner;
    const int i = 1 + (int)((bits >> 40) * (uint64_t)self->rules.length >> 24);
    const cell place = beside(self, move->neighbours, self->cells[i], (uint16_t)(bits >> 24));
    move->way = (int)(bits >> 22 & 2) - 1;
    if (self->residues[place]) {
        return rebridge(move, i, self->residues[place]);
    }
    move->first = i + move->way;
    if (is_residue(self, move->first)) {
        return pull(move, place);
    }
    move->first = i;
    move->way = -move->way;
    return pull_end(move, place, (uint16_t)rng_next(&move->owner->random));
}

SPECIALISED void commit(const trial *move)
{
    walker *self = move->owner;
    for (int k = 0; k < move->moved; k++) {
        const int i = move->first + move->way * k;
        self->cells[i] = move->cells[k];
        self->residues[move->cells[k]] = (uint16_t)i;
    }
    for (int k = move->moved; k < move->painted; k++) {
        self->residues[move->cells[k]] = 0;
    }
    self->energy += (int32_t)move->change;
}

SPECIALISED void undo(const trial *move)
{
    const walker *self = move->owner;
    for (int k = 0; k < move->painted; k++) {
        self->paint[move->cells[k]] = self->rules.kinds[self->residues[move->cells[k]]];
    }
}

/* Works on copies, which the compiler knows that no store to a cell can change. */
SPECIALISED void run(walker *original, walk_spell *spell, size_t neighbours)
{
    walker self = *original;
    walk_spell now = *spell;
    cell cells[MOST_MOVED + MOST_VACATED];
    const float temperature = (float)now.temperature;
    int64_t left = now.ticks * TICK;
    while (left > 0 && self.energy >= now.record) {
        const uint64_t bits = rng_next(&self.random);
        const int64_t allowed = (int64_t)(temperature * exponential(bits));
        trial move = {&self, neighbours, .hopeless = allowed + self.rules.slack, .cells = cells};
        const bool complete = propose(&move, bits);
        left -= COST_OF_PICK;
        if (move.painted == 0) {
            continue;
        }
        left -= COST_OF_TRIAL + COST_OF_LOOK * (int)neighbours * move.painted;
        const bool climbs = move.change >= now.climb;
        now.climbs.offered += climbs;
        if (complete && move.change <= allowed) {
            now.climbs.taken += climbs;
            commit(&move);
        } else {
            undo(&move);
        }
    }
    now.ticks = left / TICK;
    *spell = now;
    *original = self;
}

void walker_run(walker *self, walk_spell *spell)
{
    switch (self->rules.neighbours) {
    case 4:
        run(self, spell, 4);
        break;
    case 6:
        run(self, spell, 6);
        break;
    default:
        run(self, spell, self->rules.neighbours);
    }
}
