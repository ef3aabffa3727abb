#include "assembly/sequences.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/reads.h"

#include <string.h>

enum { BATCH_BASES = 1 << 16, LONGEST_NAME_MB = 16, LARGEST_FILE_MB = 8000 };

void sequences_clear(sequence_list *list)
{
    buffer_clear(&list->text);
    memory_free(list->ends);
    *list = (sequence_list){0};
}

/* 0 for anything that is not a nucleotide code. */
static char standard_base(char letter)
{
    static const char by_letter[] = "ABCD\0\0GH\0\0K\0MN\0\0\0RSTTVWNY\0";
    const char lower = text_lower(letter);
    return (char)(lower >= 'a' && lower <= 'z' ? by_letter[lower - 'a'] : 0);
}

bioopt_status sequences_add(sequence_list *list, const char *origin, const char *bases,
                            size_t length)
{
    TRY(GROW(list->ends, list->capacity, list->count + 1));
    char *copy = buffer_reserve(&list->text, length + 1);
    TRY(memory_status(copy));
    for (size_t i = 0; i < length; i++) {
        copy[i] = standard_base(bases[i]);
        if (!copy[i]) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s: letter %zu of sequence %zu is not a nucleotide",
                        origin, i + 1, list->count + 1);
        }
    }
    copy[length] = '\0';
    buffer_commit(&list->text, length + 1);
    list->ends[list->count++] = list->text.size;
    list->longest = MAX(list->longest, length);
    return BIOOPT_OK;
}

bioopt_status sequences_check_bases(const sequence_list *list, const char *origin)
{
    return list->longest > 0 ? BIOOPT_OK
                             : FAIL(BIOOPT_ERROR_INPUT, "%s: there are no %s", origin,
                                    list->count > 0 ? "bases" : "sequences");
}

/* FASTQ may have '.' or '-' for a base that was not called. */
static void spell_uncalled(read_batch *batch)
{
    for (char *at = batch->bases.bytes; at && (at = strpbrk(at, ".-"));) {
        *at = 'N';
    }
}

static bioopt_status add_batches(sequence_list *list, read_file *file, const char *origin,
                                 size_t most, size_t enough, read_batch *batch)
{
    do {
        TRY(reads_next(file, BATCH_BASES, batch));
        spell_uncalled(batch);
        for (size_t i = 0; i < batch->count; i++) {
            const read_span read = batch->reads[i];
            TRY(sequences_add(list, origin, batch->bases.bytes + read.start, read.length));
        }
    } while (batch->count > 0 && list->count <= most && sequences_bases(list) <= enough);
    return sequences_check_bases(list, origin);
}

bioopt_status sequences_take(sequence_list *list, stream *input, size_t most, size_t enough)
{
    read_file *file = NULL;
    const read_settings settings = {.longest_mb =
                                        MIN((enough >> 20) + LONGEST_NAME_MB, READS_LONGEST_MB)};
    stream_limit(input, LARGEST_FILE_MB);
    TRY(reads_open(input, settings, &file));
    read_batch batch = {0};
    const bioopt_status status = add_batches(list, file, stream_name(input), most, enough, &batch);
    read_batch_clear(&batch);
    reads_close(file);
    return status;
}

bioopt_status sequences_read(sequence_list *list, const char *path, size_t most, size_t enough)
{
    stream *input = NULL;
    TRY(stream_open(source_file(path), &input));
    return sequences_take(list, input, most, enough);
}

void sequence_reverse(char *bases, size_t length)
{
    static const char complements[] = "TVGH..CD..M.KN...YSA.BW.R";
    for (size_t left = 0, end = length; left < end; left++, end--) {
        const char first = complements[bases[left] - 'A'];
        bases[left] = complements[bases[end - 1] - 'A'];
        bases[end - 1] = first;
    }
}

bioopt_status sequences_add_strands(sequence_list *list, const sequence_list *reads, bool both)
{
    for (size_t read = 0; read < reads->count; read++) {
        const size_t length = sequences_length(reads, read);
        TRY(sequences_add(list, "reads", sequences_at(reads, read), length));
        if (both) {
            TRY(sequences_add(list, "reads", sequences_at(reads, read), length));
            sequence_reverse(list->text.bytes + sequences_start(list, list->count - 1), length);
        }
    }
    return BIOOPT_OK;
}
