/* A sample's piece is a count file, and the matrix's piece is the very file that saving it gives.
 * That may then be linked to a name of the user's, who may overwrite it, so a small piece beside it
 * holds its digest. Names, classes and the like are in no key: they are taken from the sheet. */
#include "kmer/counting/kept.h"

#include "kmer/storage/format.h"

#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Rises if the same reads and options should ever give other counts. */
enum { COUNTING_VERSION = 1 };

static const char sample_kind[] = "sample";
static const char matrix_kind[] = "matrix";
static const char voucher_kind[] = "voucher";

void sample_counts_clear(sample_counts *counts)
{
    for (size_t i = 0; i < counts->part_count; i++) {
        volume_clear(&counts->parts[i]);
    }
    memory_free(counts->parts);
    counts->parts = NULL;
    counts->part_count = 0;
}

/* False for a pipe, or anything else that may be different the next time. */
static bool digest_file(digester *sum, const char *path)
{
    char full[PATH_MAX];
    struct stat facts;
    if (strcmp(path, "-") == 0 || !realpath(path, full) || stat(full, &facts) != 0 ||
        !S_ISREG(facts.st_mode)) {
        return false;
    }
    digest_text(sum, full);
    digest_number(sum, (uint64_t)facts.st_size);
    digest_number(sum, (uint64_t)facts.st_mtim.tv_sec);
    digest_number(sum, (uint64_t)facts.st_mtim.tv_nsec);
    digest_number(sum, (uint64_t)facts.st_ctim.tv_sec);
    digest_number(sum, (uint64_t)facts.st_ctim.tv_nsec);
    return true;
}

/* A file's own name is part of it, as it may tell which mate the file holds. */
static piece_key key_of_sample(digester sum, const sheet_sample *sample)
{
    bool exists = true;
    digest_real(&sum, sample->library_size);
    for (size_t f = 0; f < sample->file_count; f++) {
        const source from = sample->files[f].from;
        digest_number(&sum, (uint64_t)sample->files[f].mate);
        digest_number(&sum, from.size);
        if (from.bytes) {
            digest_bytes(&sum, from.bytes, from.size);
        } else {
            const char *slash = strrchr(from.name, '/');
            digest_text(&sum, slash ? slash + 1 : from.name);
            exists &= digest_file(&sum, from.name);
        }
    }
    return (piece_key){digest_end(&sum), exists};
}

bioopt_status kept_open(count_plan *plan, const char *folder)
{
    TRY(journal_open(folder, &plan->work));
    if (!plan->work || plan->only.keys) {
        return BIOOPT_OK;
    }
    digester rules = {0};
    digest_number(&rules, COUNTING_VERSION);
    kmer_spec_digest(&rules, &plan->spec);
    digest_number(&rules, plan->reference && digest_file(&rules, plan->reference));
    digester all = {0};
    plan->matrix_key.exists = true;
    TRY(ALLOC(plan->sample_keys, plan->sheet->names.count));
    for (size_t s = 0; s < plan->sheet->names.count; s++) {
        plan->sample_keys[s] = key_of_sample(rules, &plan->sheet->samples[s]);
        plan->matrix_key.exists &= plan->sample_keys[s].exists;
        digest_include(&all, plan->sample_keys[s].sum);
    }
    digest_number(&all, (uint64_t)plan->filter.min_count);
    digest_number(&all, (uint64_t)plan->filter.min_samples);
    digest_number(&all, (uint64_t)plan->part.index << 32 | plan->part.count);
    plan->matrix_key.sum = digest_end(&all);
    return BIOOPT_OK;
}

static bool path_of(const count_plan *plan, const char *kind, piece_key key, piece_path *path)
{
    if (key.exists) {
        *path = journal_path(plan->work, kind, key.sum);
    }
    return key.exists;
}

bool kept_sample_path(const count_plan *plan, size_t sample, piece_path *path)
{
    return plan->sample_keys && path_of(plan, sample_kind, plan->sample_keys[sample], path);
}

bool kept_matrix_path(const count_plan *plan, piece_path *path)
{
    return path_of(plan, matrix_kind, plan->matrix_key, path);
}

/* Gives how many of the sheet's samples have a piece, and the size of those. */
static size_t survey_pieces(const count_plan *plan, uint64_t *bytes)
{
    size_t count = 0;
    for (size_t s = 0; s < plan->sheet->names.count; s++) {
        piece_path path;
        struct stat facts;
        if (kept_sample_path(plan, s, &path) && stat(path.text, &facts) == 0) {
            count++;
            *bytes += (uint64_t)facts.st_size;
        }
    }
    return count;
}

bioopt_status kept_note_others(const count_plan *plan, const bioopt_run *run)
{
    uint64_t bytes = 0;
    const bool has_others = journal_has_others(plan->work, matrix_kind, plan->matrix_key.sum) ||
                            journal_count(plan->work, sample_kind) > survey_pieces(plan, &bytes);
    return has_others
               ? run_note(run, "%s holds counts of other inputs or options, which were not used",
                          journal_folder(plan->work))
               : BIOOPT_OK;
}

static bioopt_status read_through(const bioopt_matrix *piece, const bioopt_run *run)
{
    block_reader blocks = blocks_of(&piece->rows, piece->spec.k);
    kmer_block block = {0};
    bioopt_status status = BIOOPT_OK;
    do {
        status = run_cancelled(run) ? BIOOPT_ERROR_STATE : blocks_next(&blocks, &block);
    } while (status == BIOOPT_OK && block.bytes);
    blocks_rest(&blocks);
    return status;
}

/* Gives NULL for a piece that is absent or unsound. `voucher` may be NULL. */
static bioopt_status recall(const char *path, const bioopt_buffer *voucher, const bioopt_run *run,
                            bioopt_matrix **piece)
{
    if (access(path, F_OK) != 0) {
        return BIOOPT_OK;
    }
    TRY(ALLOC(*piece, 1));
    digest content = {0};
    bioopt_status status = format_open(path, FILE_KEPT, *piece);
    if (status == BIOOPT_OK && voucher) {
        status = matrix_digest(*piece, &content);
    }
    if (status == BIOOPT_OK) {
        const bool vouched = !voucher || (voucher->size == sizeof content &&
                                          memcmp(voucher->bytes, &content, sizeof content) == 0);
        status = vouched ? read_through(*piece, run) : BIOOPT_ERROR_INPUT;
    }
    if (status != BIOOPT_OK) {
        bioopt_matrix_destroy(*piece);
        *piece = NULL;
    }
    return status == BIOOPT_ERROR_MEMORY ? status : BIOOPT_OK;
}

bioopt_status kept_recall_sample(const count_plan *plan, size_t sample, const bioopt_run *run,
                                 sample_counts *counts)
{
    piece_path path;
    bioopt_matrix *piece = NULL;
    if (counts->is_recalled || !kept_sample_path(plan, sample, &path)) {
        return BIOOPT_OK;
    }
    TRY(recall(path.text, NULL, run, &piece));
    const bioopt_status status = piece ? ALLOC(counts->parts, 1) : BIOOPT_OK;
    if (counts->parts && piece) {
        plan_shelve(plan, &piece->rows);
        counts->parts[counts->part_count++] = piece->rows;
        piece->rows = (volume){0};
        counts->totals = piece->totals[0];
        counts->is_recalled = true;
    }
    bioopt_matrix_destroy(piece);
    return status;
}

bioopt_status kept_recall_matrix(const count_plan *plan, const bioopt_run *run,
                                 bioopt_matrix **matrix)
{
    piece_path path;
    if (!kept_matrix_path(plan, &path)) {
        return BIOOPT_OK;
    }
    bioopt_buffer voucher = {0};
    bool found = false;
    bioopt_status status =
        journal_get(plan->work, voucher_kind, plan->matrix_key.sum, &voucher, &found);
    if (status == BIOOPT_OK && found) {
        status = recall(path.text, &voucher, run, matrix);
    }
    buffer_clear(&voucher);
    return status;
}

static bool disk_is_short(const count_plan *plan)
{
    uint64_t bytes = 0;
    struct statvfs disk;
    return survey_pieces(plan, &bytes) > 0 && statvfs(journal_folder(plan->work), &disk) == 0 &&
           (uint64_t)disk.f_bavail * disk.f_frsize < 2 * bytes;
}

bioopt_status kept_conclude(const count_plan *plan, bioopt_matrix *matrix)
{
    if (!plan->matrix_key.exists) {
        return BIOOPT_OK;
    }
    digest content;
    TRY(matrix_digest(matrix, &content));
    TRY(journal_put(plan->work, voucher_kind, plan->matrix_key.sum, &content, sizeof content));
    matrix->newly_kept = true;
    if (disk_is_short(plan)) {
        for (size_t s = 0; s < plan->sheet->names.count; s++) {
            journal_remove(plan->work, sample_kind, plan->sample_keys[s].sum);
        }
    }
    return BIOOPT_OK;
}
