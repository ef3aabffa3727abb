/* Folded chains, written out. */
#include "core/text.h"
#include "hp/folding/folding.h"
#include "hp/folding/pdb.h"
#include "hp/picture.h"
#include "io/json.h"
#include "io/output.h"

#include <inttypes.h>
#include <math.h>

static double in_units(const chain_findings *found, int32_t energy)
{
    return energy / (double)found->chain->contacts->scale;
}

/* The straight line that every run starts from is no method's work. */
static const char *finder_of(const fold_record *record)
{
    return record->finder == METHOD_AUTO ? NULL : method_name(record->finder);
}

static void print_verdict(const chain_findings *found, bioopt_buffer *text)
{
    buffer_printf(text, "Energy %.10g, ", in_units(found, found->record.energy));
    if (findings_are_proven(found)) {
        buffer_puts(text, "proven optimal.");
    } else {
        buffer_printf(text, "not proven optimal: the lower bound is %.10g.",
                      in_units(found, found->record.bound));
    }
    if (!isnan(found->best_known)) {
        buffer_printf(text, " The best known is %.10g.", found->best_known);
    }
    buffer_puts(text, "\n");
}

static void print_census(const chain_findings *found, bioopt_buffer *text)
{
    const fold_record *record = &found->record;
    if (record->optimal == 0) {
        buffer_puts(text, "The count of optimal folds was not finished.\n");
        return;
    }
    buffer_printf(text, "Optimal folds, rotations and mirror images as one: %" PRIu64 ".\n",
                  record->optimal);
    for (size_t i = 0; record->listing && i < record->held; i++) {
        char moves[BIOOPT_HP_MAX_LENGTH];
        fold_absolute_moves(found->chain, findings_fold(found, i), moves);
        buffer_printf(text, "  %s\n", moves);
    }
}

static bioopt_status print_text(const chain_findings *found, bioopt_buffer *text)
{
    const fold_record *record = &found->record;
    buffer_show(text, "%s%s%zu residue%s on the %s lattice", found->name ? found->name : "",
                found->name ? ": " : "", found->chain->length, text_plural(found->chain->length),
                found->chain->grid->name);
    buffer_puts(text, "\n");
    TRY(fold_draw(found->chain, findings_fold(found, 0), text));
    print_verdict(found, text);
    if (record->counting) {
        print_census(found, text);
    }
    if (finder_of(record)) {
        buffer_printf(text, "Found by the method %s. ", finder_of(record));
    }
    buffer_printf(text, "Effort %" PRIu64 "; stop reason: %s.\n", record->effort,
                  bioopt_stop_name(record->stop));
    return BIOOPT_OK;
}

static bioopt_status print_texts(const chain_findings *found, size_t count, bioopt_buffer *text)
{
    for (size_t i = 0; i < count; i++) {
        buffer_puts(text, i > 0 ? "\n" : "");
        TRY(print_text(&found[i], text));
    }
    return BIOOPT_OK;
}

static void start_row(const chain_findings *found, size_t index, bioopt_buffer *text)
{
    output_cell(text, found->name ? found->name : "chain1");
    buffer_printf(text, "\t%zu\t", index + 1);
}

static void print_fold_row(const chain_findings *found, size_t index, bioopt_buffer *text)
{
    const lattice_chain *chain = found->chain;
    const fold_record *record = &found->record;
    start_row(found, index, text);
    for (size_t i = 0; i < chain->length; i++) {
        buffer_append(text, &chain->contacts->letters[chain->kinds[i]], 1);
    }
    buffer_printf(text, "\t%s\t%.10g\t%.10g\t%s\t", chain->grid->name,
                  in_units(found, record->energy), in_units(found, record->bound),
                  findings_are_proven(found) ? "true" : "false");
    if (record->optimal > 0) {
        buffer_printf(text, "%" PRIu64, record->optimal);
    } else {
        buffer_puts(text, "NA");
    }
    char moves[BIOOPT_HP_MAX_LENGTH];
    fold_absolute_moves(chain, findings_fold(found, index), moves);
    buffer_printf(text, "\t%s\t%s", moves, chain->grid->absolute.legend);
    fold_relative_moves(chain, findings_fold(found, index), moves);
    buffer_printf(text, "\t%s\t%s\n", moves, chain->grid->relative.legend);
}

static bioopt_status print_moves(const chain_findings *found, size_t count, bioopt_buffer *text)
{
    buffer_puts(text,
                "name\tfold\tsequence\tlattice\tenergy\tlower_bound\tproven_optimal\t"
                "optimal_folds\tmoves\tmove_encoding\trelative_moves\trelative_move_encoding\n");
    for (const chain_findings *each = found; each < found + count; each++) {
        for (size_t index = 0; index < each->record.held; index++) {
            print_fold_row(each, index, text);
        }
    }
    return BIOOPT_OK;
}

static void print_residue_rows(const chain_findings *found, size_t index, size_t axes,
                               bioopt_buffer *text)
{
    const lattice_chain *chain = found->chain;
    const uint8_t *directions = findings_fold(found, index);
    site place = ORIGIN;
    for (size_t i = 0; i < chain->length; i++) {
        place += i > 0 ? lattice_offset(chain->grid, directions[i - 1]) : 0;
        start_row(found, index, text);
        buffer_printf(text, "%zu\t%c", i + 1, chain->contacts->letters[chain->kinds[i]]);
        for (size_t axis = 0; axis < axes; axis++) {
            buffer_printf(text, "\t%d", site_coordinate(place, axis));
        }
        buffer_puts(text, "\n");
    }
}

static bioopt_status print_coordinates(const chain_findings *found, size_t count,
                                       bioopt_buffer *text)
{
    size_t axes = 2;
    for (size_t i = 0; i < count; i++) {
        axes = MAX(axes, found[i].chain->grid->dimensions);
    }
    buffer_printf(text, "name\tfold\tposition\tresidue\tx\ty%s\n", axes > 2 ? "\tz" : "");
    for (const chain_findings *each = found; each < found + count; each++) {
        for (size_t index = 0; index < each->record.held; index++) {
            print_residue_rows(each, index, axes, text);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status print_pdb(const chain_findings *found, size_t count, bioopt_buffer *text)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += found[i].record.held;
    }
    if (total == 0) {
        return FAIL(BIOOPT_ERROR_STATE, "there is no fold to write as PDB");
    }
    pdb_model *models = NULL;
    TRY(ALLOC(models, total));
    pdb_model *next = models;
    for (const chain_findings *each = found; each < found + count; each++) {
        for (size_t index = 0; index < each->record.held; index++) {
            *next++ = (pdb_model){each->chain, findings_fold(each, index), each->name};
        }
    }
    const bioopt_status status = pdb_write(models, total, text);
    memory_free(models);
    return status;
}

bioopt_status findings_print(const chain_findings *found, size_t count, bioopt_format format,
                             bioopt_buffer *text)
{
    switch (format) {
    case BIOOPT_FORMAT_TEXT:
        return print_texts(found, count, text);
    case BIOOPT_FORMAT_TSV:
        return print_moves(found, count, text);
    case BIOOPT_FORMAT_COORDINATES:
        return print_coordinates(found, count, text);
    case BIOOPT_FORMAT_PDB:
        return print_pdb(found, count, text);
    default:
        return FAIL(BIOOPT_ERROR_ARGUMENT, "these folds cannot be written in format %d", format);
    }
}

static void put_energy(json_writer *json, const char *key, const chain_findings *found,
                       double energy)
{
    if (found->chain->contacts->scale == 1 && !isnan(energy)) {
        json_put_int(json, key, (int64_t)energy);
    } else {
        json_put_real(json, key, energy);
    }
}

/* A list may have millions of folds, so each is given by its moves alone. */
static void put_census(json_writer *json, const chain_findings *found)
{
    const fold_record *record = &found->record;
    if (record->optimal == 0) {
        json_put_text(json, "optimal_folds", NULL);
    } else {
        json_put_count(json, "optimal_folds", record->optimal);
    }
    if (record->listing) {
        json_open_array(json, "folds");
        for (size_t i = 0; record->energy == record->bound && i < record->held; i++) {
            char moves[BIOOPT_HP_MAX_LENGTH];
            fold_absolute_moves(found->chain, findings_fold(found, i), moves);
            json_put_text(json, NULL, moves);
        }
        json_close(json);
    }
}

void findings_put(json_writer *json, const chain_findings *found)
{
    const fold_record *record = &found->record;
    json_put_text(json, "name", found->name);
    put_energy(json, "energy", found, in_units(found, record->energy));
    put_energy(json, "lower_bound", found, in_units(found, record->bound));
    json_put_flag(json, "proven_optimal", findings_are_proven(found));
    put_energy(json, "best_known", found, found->best_known);
    json_put_text(json, "found_by", finder_of(record));
    json_put_text(json, "stop_reason", bioopt_stop_name(record->stop));
    json_put_count(json, "effort", record->effort);
    chain_report(found->chain, json);
    fold_report(found->chain, findings_fold(found, 0), json);
    if (record->counting) {
        put_census(json, found);
    }
}

void fold_settings_put(json_writer *json, const bioopt_options *options,
                       const bioopt_options *rules)
{
    json_put_origin(json, options);
    json_put_options(json, "environment_options", rules);
}

static bioopt_status print_json(const bioopt_folding *folding, bioopt_buffer *text)
{
    json_writer json = json_begin_writing();
    findings_put(&json, &folding->found);
    fold_settings_put(&json, folding->options, folding->env->options);
    return json_end_writing(&json, JSON_READABLE, text);
}

bioopt_status bioopt_folding_format(const bioopt_folding *folding, bioopt_format format,
                                    bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    REQUIRE(folding);
    bioopt_buffer draft = {0};
    const bioopt_status status = format == BIOOPT_FORMAT_JSON
                                     ? print_json(folding, &draft)
                                     : findings_print(&folding->found, 1, format, &draft);
    return buffer_hand_over(&draft, status, text);
}

bioopt_status bioopt_foldings_format(const bioopt_folding *const *foldings, size_t count,
                                     bioopt_format format, bioopt_buffer **text)
{
    REQUIRE_OUT(text);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(foldings && foldings[i]);
    }
    chain_findings *found = NULL;
    TRY(ALLOC(found, count));
    for (size_t i = 0; i < count; i++) {
        found[i] = foldings[i]->found;
    }
    bioopt_buffer draft = {0};
    const bioopt_status status = findings_print(found, count, format, &draft);
    memory_free(found);
    return buffer_hand_over(&draft, status, text);
}
