#include "hp/stochastic/seedbed.h"

#include "core/memory.h"

bioopt_status seedbed_init(seedbed *bed, const growth_rules *rules, rng random)
{
    const terrain *ground = &rules->ground;
    *bed = (seedbed){.rules = rules, .random = random};
    TRY(blueprint_init(&bed->plan, rules));
    TRY(ALLOC_ALIGNED(bed->cells, ground->chain->length));
    TRY(ALLOC(bed->paint, (size_t)ground->space.mask + 1));
    return ALLOC(bed->harvest, ground->chain->length);
}

void seedbed_clear(seedbed *bed)
{
    blueprint_clear(&bed->plan);
    memory_free(bed->cells);
    memory_free(bed->paint);
    memory_free(bed->harvest);
}

void seedbed_uproot(seedbed *bed)
{
    for (size_t i = 0; i < bed->rules->ground.chain->length; i++) {
        bed->paint[bed->cells[i]] = 0;
    }
    bed->lowest = NO_FOLD;
}

void seedbed_reap(seedbed *bed, cell last, int32_t energy)
{
    if (energy < bed->lowest) {
        const size_t length = bed->rules->ground.chain->length;
        bed->lowest = energy;
        for (size_t i = 0; i < length; i++) {
            bed->harvest[bed->plan.stages[i].residue] = i + 1 < length ? bed->cells[i] : last;
        }
    }
}
