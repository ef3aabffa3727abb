#include "support/support.h"

#include "core/random.h"
#include "ml/correlation.h"

#include <stdlib.h>

enum { PAIRS = 1000, MOST_SAMPLES = 300 };

/* Rows 2i and 2i + 1 have the correlation 0.95 or -0.95, and others none. */
static double share_of_partners_found(size_t samples)
{
    sketch_set sketches = {0};
    rng random = rng_stream(samples, 0);
    assert_ok(sketches_init(&sketches, 2 * PAIRS, samples));
    for (size_t pair = 0; pair < PAIRS; pair++) {
        float rows[2][MOST_SAMPLES];
        for (size_t i = 0; i < samples; i++) {
            const double x = rng_normal(&random);
            rows[0][i] = (float)(100 + x);
            rows[1][i] =
                (float)((pair % 2 ? 3e5 : -3) * x + (pair % 2 ? 1e5 : 1) * rng_normal(&random));
        }
        sketches_set(&sketches, 2 * pair, rows[0]);
        sketches_set(&sketches, 2 * pair + 1, rows[1]);
    }
    double found = 0;
    for (size_t row = 0; row < 2 * PAIRS; row++) {
        const size_t partner = sketches_most_correlated(&sketches, row);
        fingerprint("correlation_kernel", &partner, sizeof partner);
        found += partner == (row ^ 1);
    }
    sketches_clear(&sketches);
    return found / (2 * PAIRS);
}

static void a_correlated_partner_is_found(void **state)
{
    (void)state;
    for (cpu_isa isa = ISA_BASELINE; isa < ISA_COUNT; isa++) {
        setenv("BIOOPT_ISA", cpu_isa_name(isa), 1);
        assert_between(share_of_partners_found(24), 0.95, 1);
        assert_between(share_of_partners_found(70), 1, 1);
        assert_between(share_of_partners_found(MOST_SAMPLES), 1, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_correlated_partner_is_found)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
