/* Named instances: the generator's, in the sizes of the paper's Table 1. A test proves each
 * optimum. */
#include "assembly/assembly.h"

#include "core/names.h"
#include "core/text.h"

typedef struct {
    const char *name;
    size_t length;
    size_t reads;
    size_t read_length;
    double optimum;
} standard;

#define STANDARD(length, reads, read_length, optimum)                                              \
    {                                                                                              \
        "random_" #length "_" #reads "_" #read_length, length, reads, read_length, optimum         \
    }

static const standard standards[] = {
    STANDARD(25, 10, 8, 55),     STANDARD(25, 10, 10, 75),       STANDARD(25, 10, 15, 125),
    STANDARD(50, 10, 8, 32),     STANDARD(50, 10, 10, 50),       STANDARD(50, 10, 15, 100),
    STANDARD(25, 20, 8, 135),    STANDARD(25, 20, 10, 175),      STANDARD(25, 20, 15, 275),
    STANDARD(50, 20, 8, 110),    STANDARD(50, 20, 10, 150),      STANDARD(50, 20, 15, 250),
    STANDARD(25, 30, 8, 215),    STANDARD(25, 30, 10, 275),      STANDARD(25, 30, 15, 425),
    STANDARD(50, 30, 8, 190),    STANDARD(50, 30, 10, 250),      STANDARD(50, 30, 15, 400),
    STANDARD(381, 20, 75, 1119), STANDARD(567, 30, 75, 1683),    STANDARD(726, 40, 75, 2274),
    STANDARD(930, 50, 75, 2822), STANDARD(4224, 230, 75, 13033),
};

static bioopt_status make(const standard *which, const bioopt_options *options, bioopt_env **env)
{
    bioopt_env *generator = NULL;
    TRY(bioopt_assembly_generator(NULL, which->length, which->reads, which->read_length, options,
                                  &generator));
    const bioopt_status status = bioopt_env_draw(generator, name_hash(which->name), env);
    bioopt_env_destroy(generator);
    TRY(status);
    (*env)->best_known = which->optimum;
    (*env)->proven = true;
    return BIOOPT_OK;
}

bioopt_status bioopt_assembly_standard(const char *name, const bioopt_options *options,
                                       bioopt_env **env)
{
    REQUIRE_OUT(env);
    REQUIRE(name);
    for (size_t i = 0; i < LENGTH(standards); i++) {
        if (text_same_name(name, standards[i].name)) {
            return make(&standards[i], options, env);
        }
    }
    return FAIL(BIOOPT_ERROR_ARGUMENT,
                "there is no standard assembly instance '%.100s'; they run from %s to %s", name,
                standards[0].name, standards[LENGTH(standards) - 1].name);
}

bioopt_status bioopt_assembly_standard_name(size_t index, const char **name)
{
    REQUIRE(name);
    *name = index < LENGTH(standards) ? standards[index].name : NULL;
    return BIOOPT_OK;
}
