/* A clone's file is safetensors. Its metadata has the format's name, and the design's options as
 * text, so reading them back checks them as it would a user's. */
#include "msa/players/clone.h"

#include "io/output.h"
#include "ml/network/safetensors.h"

static const char format_name[] = "bioopt clone 1";

void bioopt_clone_destroy(bioopt_clone *clone)
{
    if (clone && owners_drop(&clone->holders)) {
        network_destroy(clone->net);
        bioopt_options_destroy(clone->options);
        memory_free(clone);
    }
}

bioopt_clone *clone_retain(const bioopt_clone *self)
{
    bioopt_clone *shared = (bioopt_clone *)self;
    owners_add(&shared->holders);
    return shared;
}

static bioopt_status hand_over(bioopt_clone *self, bioopt_status status, bioopt_clone **clone)
{
    if (status == BIOOPT_OK) {
        *clone = self;
    } else {
        bioopt_clone_destroy(self);
    }
    return status;
}

static bioopt_status copy_parts(bioopt_clone *self, const network *net,
                                const bioopt_options *options)
{
    TRY(options_clone(options, &self->options));
    TRY(options_read(options, &design_options, &self->design));
    return network_copy(net, &self->net);
}

bioopt_status clone_create(const network *net, const bioopt_options *options, bioopt_clone **clone)
{
    bioopt_clone *self = NULL;
    TRY(ALLOC(self, 1));
    return hand_over(self, copy_parts(self, net, options), clone);
}

bioopt_status bioopt_clone_shape(const bioopt_clone *clone, const char **architecture,
                                 size_t *weights)
{
    REQUIRE(clone);
    GIVE(weights, network_parameters(clone->net));
    return architecture ? bioopt_options_get(clone->options, "network", architecture) : BIOOPT_OK;
}

bioopt_status bioopt_clone_encode(const bioopt_clone *clone, bioopt_buffer **bytes)
{
    REQUIRE_OUT(bytes);
    REQUIRE(clone);
    metadata_entry metadata[1 + DESIGN_OPTIONS] = {{"format", format_name}};
    for (size_t i = 0; i < DESIGN_OPTIONS; i++) {
        metadata_entry *entry = &metadata[1 + i];
        entry->key = design_options.specs[i].name;
        TRY(bioopt_options_get(clone->options, entry->key, &entry->text));
    }
    bioopt_buffer draft = {0};
    return buffer_hand_over(
        &draft, safetensors_write(clone->net, metadata, LENGTH(metadata), &draft), bytes);
}

bioopt_status bioopt_clone_save(const bioopt_clone *clone, const char *path)
{
    REQUIRE(clone && path);
    bioopt_buffer *bytes = NULL;
    TRY(bioopt_clone_encode(clone, &bytes));
    const bioopt_status status = output_save(path, bytes->bytes, bytes->size);
    bioopt_buffer_destroy(bytes);
    return status;
}

static bioopt_status read_design(bioopt_clone *self, const safetensors *file)
{
    static const option_group *const groups[] = {&design_options, NULL};
    TRY(options_create(groups, &self->options));
    for (size_t i = 0; i < DESIGN_OPTIONS; i++) {
        const char *key = design_options.specs[i].name;
        const char *text = safetensors_metadata(file, key);
        TRY(text ? bioopt_options_set(self->options, key, text)
                 : FAIL(BIOOPT_ERROR_OPTION, "%s is missing", key));
    }
    TRY(options_read(self->options, &design_options, &self->design));
    return design_build(&self->design, 0, 0, &self->net);
}

static bioopt_status read_file(bioopt_clone *self, safetensors *file, source from)
{
    TRY(safetensors_open(file, from));
    TRY(safetensors_expect(file, format_name));
    const bioopt_status status = read_design(self, file);
    if (status == BIOOPT_ERROR_OPTION) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: in the metadata, %s", from.name, bioopt_last_error());
    }
    TRY(status);
    return safetensors_load(file, self->net);
}

static bioopt_status load(source from, bioopt_clone **clone)
{
    bioopt_clone *self = NULL;
    TRY(ALLOC(self, 1));
    safetensors file = {0};
    const bioopt_status status = read_file(self, &file, from);
    safetensors_close(&file);
    return hand_over(self, status, clone);
}

bioopt_status bioopt_clone_read(const char *path, bioopt_clone **clone)
{
    REQUIRE_OUT(clone);
    REQUIRE(path);
    return load(source_file(path), clone);
}

bioopt_status bioopt_clone_parse(const void *bytes, size_t size, bioopt_clone **clone)
{
    REQUIRE_OUT(clone);
    REQUIRE(bytes || size == 0);
    return load(source_memory("the model", bytes, size), clone);
}

bioopt_status clone_scratch_fit(clone_scratch *scratch, const network *net, network_shape shape,
                                bool training)
{
    TRY(scratch->paths ? BIOOPT_OK : ALLOC(scratch->paths, 1));
    TRY(GROW(scratch->input, scratch->input_capacity,
             shape.batch * shape.columns * shape.rows * PLANES));
    return network_pass_fit(&scratch->pass, net, shape, training);
}

void clone_scratch_clear(clone_scratch *scratch)
{
    network_pass_clear(&scratch->pass);
    memory_free(scratch->paths);
    memory_free(scratch->input);
}

bioopt_status clone_play(const bioopt_clone *self, const puzzle *game, clone_scratch *scratch,
                         row_set *board)
{
    const network_shape shape = {1, game->column_count, game->rows};
    TRY(clone_scratch_fit(scratch, self->net, shape, false));
    design_draw(game, NULL, scratch->input);
    const board_logits logits = {game, (size_t)self->design.lifts,
                                 network_forward(&scratch->pass, self->net, scratch->input, NULL)};
    decoder_best_board(scratch->paths, &logits, board);
    return BIOOPT_OK;
}
