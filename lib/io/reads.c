#include "io/reads.h"

#include "core/memory.h"
#include "core/random.h"
#include "io/read_formats.h"

struct read_file {
    stream *input;
    bam_parser *bam; /* NULL for FASTA and FASTQ */
    fastx_parser fastx;
    bool gives_qualities;
    bool gives_fragments;
    char *first_name;
};

void read_batch_clear(read_batch *batch)
{
    buffer_clear(&batch->bases);
    buffer_clear(&batch->qualities);
    memory_free(batch->reads);
    *batch = (read_batch){0};
}

static bioopt_status start(read_file *file, read_settings settings)
{
    size_t size = 0;
    const char *head = stream_peek(file->input, &size);
    settings.longest_mb = settings.longest_mb > 0 ? settings.longest_mb : READS_LONGEST_MB;
    TRY(bam_recognises(head, size) ? bam_open(file->input, settings, &file->bam)
                                   : fastx_open(&file->fastx, file->input, settings.longest_mb));
    file->gives_qualities = settings.qualities && file->fastx.marker != '>';
    file->gives_fragments = settings.fragments;
    return BIOOPT_OK;
}

bioopt_status reads_open(stream *input, read_settings settings, read_file **file)
{
    if (ALLOC(*file, 1) != BIOOPT_OK) {
        stream_close(input);
        return BIOOPT_ERROR_MEMORY;
    }
    (*file)->input = input;
    const bioopt_status status = start(*file, settings);
    if (status != BIOOPT_OK) {
        reads_close(*file);
        *file = NULL;
    }
    return status;
}

void reads_close(read_file *file)
{
    if (file) {
        bam_close(file->bam);
        fastx_clear(&file->fastx);
        stream_close(file->input);
        memory_free(file->first_name);
        memory_free(file);
    }
}

/* Mates' names may end in /1 and /2, or in .1 and .2 or the like. */
static uint64_t fragment_of(const char *name)
{
    size_t length = strlen(name);
    if (length > 2 && strchr("/._-", name[length - 2]) && strchr("12", name[length - 1])) {
        length -= 2;
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++) {
        hash = hash * 0x100000001b3 + (uint8_t)name[i];
    }
    return mix_bits(hash);
}

static bioopt_status end_read(read_batch *batch, size_t start, bool second_mate, uint64_t fragment)
{
    if (batch->count == batch->capacity) {
        TRY(GROW(batch->reads, batch->capacity, batch->count + 1));
    }
    batch->reads[batch->count++] =
        (read_span){start, batch->bases.size - start, second_mate, fragment};
    buffer_append(&batch->bases, "\n", 1);
    return buffer_status(&batch->bases);
}

bioopt_status reads_next(read_file *file, size_t bases, read_batch *batch)
{
    bioopt_buffer *qualities = file->gives_qualities ? &batch->qualities : NULL;
    buffer_rewind(&batch->bases);
    buffer_rewind(&batch->qualities);
    batch->count = 0;
    do {
        const size_t start = batch->bases.size;
        read_facts facts = {0};
        TRY(file->bam ? bam_next(file->bam, &batch->bases, qualities, &facts)
                      : fastx_next(&file->fastx, &batch->bases, qualities, &facts));
        if (!facts.found) {
            break;
        }
        if (!file->first_name) {
            TRY(COPY_STRING(file->first_name, facts.name));
        }
        TRY(end_read(batch, start, facts.second_mate,
                     file->gives_fragments ? fragment_of(facts.name) : 0));
        if (qualities) {
            buffer_append(qualities, "\n", 1);
        }
    } while (batch->bases.size < bases);
    return buffer_status(&batch->qualities);
}

uint64_t reads_position(const read_file *file)
{
    return stream_position(file->input);
}

const char *reads_first_name(const read_file *file)
{
    return file->first_name ? file->first_name : "";
}
