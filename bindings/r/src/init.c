/* Registers the routines of every file. */
#include "glue.h"

#include <R_ext/Visibility.h>

attribute_visible void R_init_bioopt(DllInfo *library);

void R_init_bioopt(DllInfo *library)
{
    const R_CallMethodDef *const tables[] = {
        align_routines,  assemble_routines, clone_routines,  custom_routines,
        detail_routines, env_routines,      fold_routines,   gecko_routines,
        handle_routines, learn_routines,    matrix_routines, order_routines,
        play_routines,   problem_routines,  run_routines,    NULL};
    R_CallMethodDef *all = NULL;
    size_t count = 0;
    for (const R_CallMethodDef *const *table = tables; *table; table++) {
        for (const R_CallMethodDef *row = *table; row->name; row++) {
            all = R_Realloc(all, count + 2, R_CallMethodDef);
            all[count++] = *row;
            all[count] = (R_CallMethodDef){0};
        }
    }
    R_registerRoutines(library, NULL, all, NULL, NULL);
    R_Free(all);
    R_useDynamicSymbols(library, FALSE);
    R_forceSymbols(library, TRUE);
    prepare_guard();
    prepare_encoded(library);
}
