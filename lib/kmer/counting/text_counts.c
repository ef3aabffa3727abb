#include "kmer/counting/text_counts.h"

#include "core/text.h"
#include "io/lines.h"

#include <inttypes.h>

typedef kmer word;

#include "kmer/counting/entries_template.h"

enum {
    LONGEST_LINE_MB = 1,
    PART_LINES = 1 << 20,
    /* Stranded counts of this many k-mers are not all in canonical form by chance. */
    TELLING_KMERS = 200,
    TELLING_RECORDS = 8,
    MOST_LINES_ABOVE = 10,
};

struct text_counts {
    line_reader lines;
    kmer_spec spec;
    const kmer_selection *only;
    size_t part_lines;
    size_t kmers;
    bool all_canonical;
    uint64_t announced; /* by a line ">count", for the next line; or 0 */
    entry *entries;
    size_t entry_count;
    size_t entry_capacity;
    size_t lines_above; /* the counts, that are still to be passed over */
};

/* What is left of a line, or of the text. */
typedef struct {
    const char *at;
    const char *end;
} text_span;

/* Quotes and a table's separators count as blanks. */
static bool is_blank(char c)
{
    return c == '\t' || c == ' ' || c == ',' || c == ';' || c == '"';
}

static void skip_blanks(text_span *text)
{
    while (text->at < text->end && is_blank(*text->at)) {
        text->at++;
    }
}

/* Takes the next line that is not blank. False if it has no ending, and so may have been cut. */
static bool take_line(text_span *text, text_span *line)
{
    do {
        line->at = text->at;
        while (text->at < text->end && *text->at != '\n' && *text->at != '\r') {
            text->at++;
        }
        line->end = text->at;
        skip_blanks(line);
        if (text->at == text->end) {
            return false;
        }
        text->at++;
    } while (line->at == line->end);
    return true;
}

/* Takes bases, and gives their number. */
static size_t take_bases(text_span *line)
{
    const char *start = line->at;
    while (line->at < line->end && kmer_base_codes[(uint8_t)*line->at]) {
        line->at++;
    }
    return (size_t)(line->at - start);
}

static bool is_over(text_span line)
{
    skip_blanks(&line);
    return line.at == line.end;
}

/* R writes 100000 as 1e+05, and pandas 5 as 5.0. But 1.000 may be a thousand. */
static bool parse_real_count(text_span line, uint64_t *count)
{
    while (is_blank(line.end[-1])) {
        line.end--;
    }
    char text[32];
    const size_t length = (size_t)(line.end - line.at);
    text_format(text, sizeof text, "%.*s", (int)MIN(length, sizeof text), line.at);
    int64_t whole = 0;
    const bool is_plain = strpbrk(text, "eE") || (length > 2 && line.end[-2] == '.');
    const bool is_count = length < sizeof text && is_plain && text_to_int(text, &whole);
    *count = (uint64_t)whole;
    return is_count;
}

/* False unless the rest of the line is one whole number. */
static bool parse_count(text_span line, uint64_t *count)
{
    skip_blanks(&line);
    const char *start = line.at;
    for (*count = 0; line.at < line.end && is_digit(*line.at); line.at++) {
        if (__builtin_mul_overflow(*count, 10, count) ||
            __builtin_add_overflow(*count, *line.at - '0', count)) {
            return false;
        }
    }
    return line.at > start &&
           (is_over(line) || parse_real_count((text_span){start, line.end}, count));
}

/* Such as "kmer,count" or "Counts": its first word is no k-mer, and it ends in no count. */
static bool is_heading(text_span line)
{
    bool is_kmer = true;
    for (; line.at < line.end && !is_blank(*line.at); line.at++) {
        is_kmer &= strchr("ACGTUN", *line.at) != NULL;
    }
    const char *last = line.at - 1;
    for (; line.at < line.end; line.at++) {
        last = !is_blank(*line.at) && is_blank(line.at[-1]) ? line.at : last;
    }
    return !is_kmer && !strchr("0123456789-.", *last);
}

/* Numbered reads of one length look the same, but their numbers only ever rise. */
static size_t recognise_records(text_span text)
{
    size_t k = 0;
    size_t records = 0;
    bool always_rising = true;
    uint64_t previous = 0;
    for (text_span name, bases; take_line(&text, &name) && take_line(&text, &bases); records++) {
        uint64_t count = 0;
        const size_t length = take_bases(&bases);
        if (*name.at++ != '>' || !parse_count(name, &count) || count == 0 || !is_over(bases) ||
            length > KMER_MAX_K || (records > 0 && length != k)) {
            return 0;
        }
        always_rising &= count > previous;
        previous = count;
        k = length;
    }
    return records >= TELLING_RECORDS && !always_rising ? k : 0;
}

static size_t recognise_line(text_span line)
{
    const size_t k = take_bases(&line);
    skip_blanks(&line);
    return line.at < line.end && is_digit(*line.at) ? k : 0;
}

/* The length of the first k-mer, or 0. `*lines_above` counts the lines before it as far as the last
 * heading: any between that and the k-mer may be damaged counts. */
static size_t survey(const char *start, size_t size, size_t *lines_above)
{
    const text_span text = {start + (size >= 3 ? byte_order_mark_size(start) : 0), start + size};
    text_span rest = text;
    for (size_t i = 0; i <= MOST_LINES_ABOVE; i++) {
        text_span line;
        const bool is_whole = take_line(&rest, &line);
        if (memchr(line.at, '\0', (size_t)(line.end - line.at))) {
            return 0;
        }
        if (is_whole && *line.at == '>') {
            return i == 0 ? recognise_records(text) : 0;
        }
        const size_t k = recognise_line(line);
        if (k > 0 || !is_whole || *line.at == '@') {
            return k;
        }
        *lines_above = is_heading(line) ? i + 1 : *lines_above;
    }
    return 0;
}

size_t text_counts_recognise(const char *start, size_t size)
{
    size_t lines_above = 0;
    return survey(start, size, &lines_above);
}

bioopt_status text_counts_open(stream *input, kmer_spec spec, const kmer_selection *only,
                               size_t room, text_counts **file)
{
    TRY(ALLOC(*file, 1));
    (*file)->spec = spec;
    (*file)->only = only;
    (*file)->part_lines = MIN(room / (2 * sizeof(entry)), PART_LINES);
    (*file)->all_canonical = true;
    line_reader *lines = &(*file)->lines;
    TRY(lines_open(lines, input, LONGEST_LINE_MB));
    survey(lines->block.bytes + lines->next, lines->block.size - lines->next,
           &(*file)->lines_above);
    return BIOOPT_OK;
}

void text_counts_close(text_counts *file)
{
    if (file) {
        lines_clear(&file->lines);
        memory_free(file->entries);
        memory_free(file);
    }
}

static bioopt_status refuse_line(const text_counts *file)
{
    return FAIL(BIOOPT_ERROR_INPUT,
                "%s:%zu: expected a k-mer of %" PRId64 " bases and one whole number, its count",
                stream_name(file->lines.input), file->lines.number, file->spec.k);
}

static bioopt_status add_count(text_counts *file, kmer key, uint64_t count, uint64_t *total)
{
    if (__builtin_add_overflow(*total, count, total) || *total > INT64_MAX) {
        return FAIL(BIOOPT_ERROR_LIMIT, "%s:%zu: the counts add up to more than 2^63",
                    stream_name(file->lines.input), file->lines.number);
    }
    const kmer canonical = kmer_canonical(key, file->spec.k);
    file->all_canonical &= canonical == key;
    file->kmers++;
    const entry counted = {file->spec.stranded ? key : canonical, count};
    if (count > 0 && selection_has(file->only, counted.key)) {
        TRY(GROW(file->entries, file->entry_capacity, file->entry_count + 1));
        file->entries[file->entry_count++] = counted;
    }
    return BIOOPT_OK;
}

static bioopt_status read_line(text_counts *file, text_line whole, uint64_t *total)
{
    whole = line_without_mark(whole);
    text_span line = {whole.text, whole.text + whole.length};
    skip_blanks(&line);
    if (line.at == line.end) {
        return BIOOPT_OK;
    }
    if (file->lines_above > 0 && recognise_line(line) == 0) {
        file->lines_above--;
        return BIOOPT_OK;
    }
    file->lines_above = 0;
    if (*line.at == '>' && file->announced == 0) {
        line.at++;
        return parse_count(line, &file->announced) ? BIOOPT_OK : refuse_line(file);
    }
    const char *letters = line.at;
    kmer key = 0;
    uint64_t count = file->announced;
    file->announced = 0;
    if (!kmer_parse(letters, take_bases(&line), file->spec.k, &key) ||
        !(count > 0 ? is_over(line) : parse_count(line, &count))) {
        return refuse_line(file);
    }
    return add_count(file, key, count, total);
}

static bioopt_status check_whole(const text_counts *file)
{
    if (file->announced > 0) {
        return refuse_line(file);
    }
    if (file->spec.stranded && file->all_canonical && file->kmers >= TELLING_KMERS) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: its k-mers are canonical, but stranded counts were asked for",
                    stream_name(file->lines.input));
    }
    return BIOOPT_OK;
}

static bioopt_status store_part(text_counts *file, kmer_store *part)
{
    entry *sorted = memory_array(file->entry_count, sizeof(entry));
    uint32_t *starts = memory_array(SORT_BUCKETS, sizeof(uint32_t));
    bioopt_status status = BIOOPT_ERROR_MEMORY;
    if (sorted && starts) {
        sort_entries(file->entries, sorted, file->entry_count, starts);
        status = store_entries(sorted, file->entry_count, part);
    }
    memory_free(sorted);
    memory_free(starts);
    file->entry_count = 0;
    return status;
}

bioopt_status text_counts_next(text_counts *file, kmer_store *part, uint64_t *total, bool *ended)
{
    *ended = false;
    for (size_t count = 0; !*ended && count <= file->part_lines; count++) {
        text_line line;
        TRY(lines_next(&file->lines, &line));
        *ended = !line.text;
        TRY(*ended ? BIOOPT_OK : read_line(file, line, total));
    }
    if (*ended) {
        TRY(check_whole(file));
    }
    return store_part(file, part);
}
