/* When a batch resets a slot, and what an illegal action does. */
#include "support/toys.h"

typedef struct {
    bioopt_batch *batch;
    double rewards[2];
    uint8_t flags[2];
    float cells[2];
} corridors;

static corridors two_corridors(const char *settings)
{
    corridors self = {0};
    bioopt_env *env = corridor_env(false);
    bioopt_options *options = NULL;
    assert_ok(bioopt_batch_options_create(&options));
    set_options(options, settings);
    assert_ok(bioopt_batch_create(env, 2, options, &self.batch));
    bioopt_options_destroy(options);
    bioopt_env_destroy(env);
    return self;
}

static bioopt_status step(corridors *self, int32_t first, int32_t second)
{
    const bioopt_status status = bioopt_batch_step(self->batch, (const int32_t[]){first, second},
                                                   self->rewards, self->flags);
    assert_ok(bioopt_batch_observe(self->batch, self->cells, NULL, NULL));
    return status;
}

static void walk_first_to_the_end(corridors *self)
{
    for (int32_t i = 0; i < 7; i++) {
        assert_ok(step(self, 1, i < 5));
    }
    assert_int_equal(self->flags[0], BIOOPT_STEP_DONE | BIOOPT_STEP_COMPLETE);
    assert_true(self->rewards[0] == 1 && self->cells[0] == 7 && self->cells[1] == 3);
}

static void the_step_after_the_last_resets_the_slot(void **state)
{
    (void)state;
    corridors self = two_corridors("");
    uint8_t masks[4];
    walk_first_to_the_end(&self);
    assert_ok(bioopt_batch_observe(self.batch, NULL, masks, NULL));
    assert_memory_equal(masks, ((uint8_t[]){0, 0, 1, 1}), sizeof masks);
    assert_ok(step(&self, 99, 1));
    assert_true(self.flags[0] == BIOOPT_STEP_RESET && self.flags[1] == 0);
    assert_true(self.rewards[0] == 0 && self.cells[0] == 0 && self.cells[1] == 4);
    bioopt_batch_destroy(self.batch);
}

static void without_autoreset_a_slot_waits(void **state)
{
    (void)state;
    corridors self = two_corridors("autoreset=no");
    walk_first_to_the_end(&self);
    assert_ok(step(&self, 0, 1));
    assert_true(self.flags[0] & BIOOPT_STEP_DONE && self.rewards[0] == 0 && self.cells[0] == 7);
    assert_ok(bioopt_batch_reset(self.batch, (const uint8_t[]){1, 0}));
    assert_ok(step(&self, 1, 1));
    assert_true(self.cells[0] == 1 && self.cells[1] == 5);
    bioopt_batch_destroy(self.batch);
}

static void an_illegal_action_is_refused_and_the_others_step(void **state)
{
    (void)state;
    corridors self = two_corridors("");
    assert_fails(step(&self, -1, 1), BIOOPT_ERROR_ACTION, "action -1 is illegal in slot 0");
    assert_true(self.flags[0] == BIOOPT_STEP_ILLEGAL && self.cells[0] == 0 && self.cells[1] == 1);
    assert_ok(step(&self, 1, 1));
    assert_true(self.cells[0] == 1 && self.cells[1] == 2);
    bioopt_batch_destroy(self.batch);
}

static void an_illegal_action_can_end_the_episode(void **state)
{
    (void)state;
    corridors self = two_corridors("illegal=end illegal_penalty=3");
    assert_ok(step(&self, 1, 2));
    assert_int_equal(self.flags[1], BIOOPT_STEP_DONE | BIOOPT_STEP_ILLEGAL);
    assert_near(self.rewards[1], -3, 0);
    assert_ok(step(&self, 1, 2));
    assert_int_equal(self.flags[1], BIOOPT_STEP_RESET);
    bioopt_batch_destroy(self.batch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_step_after_the_last_resets_the_slot),
        cmocka_unit_test(without_autoreset_a_slot_waits),
        cmocka_unit_test(an_illegal_action_is_refused_and_the_others_step),
        cmocka_unit_test(an_illegal_action_can_end_the_episode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
