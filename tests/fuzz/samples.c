/* Targets for what is known of samples: reads, k-mer counts, sheets and feature tables. */
#include "fuzz/fuzz.h"

#include "core/random.h"
#include "io/reads.h"
#include "kmer/storage/format.h"

#include <math.h>
#include <string.h>
#include <zlib.h>

static void append_gzip_member(bioopt_buffer *packed, const char *text, int level)
{
    enum { GZIP_WINDOW = 31, ROOM = 4096 };
    z_stream zip = {.next_in = (Bytef *)text,
                    .avail_in = (uInt)strlen(text),
                    .next_out = (Bytef *)buffer_reserve(packed, ROOM),
                    .avail_out = ROOM};
    assert_int_equal(deflateInit2(&zip, level, Z_DEFLATED, GZIP_WINDOW, 1, 0), Z_OK);
    assert_int_equal(deflate(&zip, Z_FINISH), Z_STREAM_END);
    buffer_commit(packed, zip.total_out);
    deflateEnd(&zip);
}

static const char *const read_texts[] = {
    "@a/1\nACGTNACGTT\n+\nIIIIIIII#!\n@a/2\nacgu\n+a/2\n@III\n",
    "@b 2:N:0:1\r\nACG\r\nT.A\r\n+\r\nIII\r\n+II\r\n@empty\r\n\r\n+\r\n\r\n",
    "\xEF\xBB\xBF>one first\nACGT RYKM\nAC-GT\n\n>empty\n>two/2\nuuuu",
    ("@HD\tVN:1.6\n@SQ\tSN:c\tLN:20\nr\t0\tc\t1\t9\t4M\t*\t0\t0\tACGT\tIIII\n"
     "r\t145\tc\t5\t9\t4M\t*\t0\t0\tAACC\t*\n"),
    NULL,
};

static void prepare_reads(seed_list *seeds)
{
    bioopt_buffer packed = {0};
    for (int level = 0; level < 2; level++) {
        append_gzip_member(&packed, read_texts[0], level);
        seeds_add(seeds, packed.bytes, packed.size);
    }
    buffer_clear(&packed);
}

static void list_batch(const read_batch *batch, bioopt_buffer *list)
{
    assert_true(batch->qualities.size == 0 || batch->qualities.size == batch->bases.size);
    for (const read_span *read = batch->reads; read < batch->reads + batch->count; read++) {
        assert_true(read->start + read->length < batch->bases.size);
        assert_int_equal(batch->bases.bytes[read->start + read->length], '\n');
        buffer_append(list, batch->bases.bytes + read->start, read->length);
        buffer_puts(list, read->second_mate ? "/2\n" : "\n");
    }
}

static bioopt_status list_reads(source from, read_settings settings, size_t bases,
                                bioopt_buffer *list)
{
    stream *input = NULL;
    read_file *file = NULL;
    TRY(stream_open(from, &input));
    TRY(reads_open(input, settings, &file));
    read_batch batch = {0};
    bioopt_status status = BIOOPT_OK;
    while ((status = reads_next(file, bases, &batch)) == BIOOPT_OK && batch.count > 0) {
        list_batch(&batch, list);
    }
    read_batch_clear(&batch);
    reads_close(file);
    return status;
}

/* htslib parses these, and allocates as much as their headers ask for. */
static bool may_be_bam(const char *bytes, size_t size)
{
    return memmem(bytes, size, "BAM\1", 4) || memmem(bytes, size, "CRAM", 4);
}

/* Neither the size of the batches nor what else is asked for changes the reads. */
static bioopt_status load_reads(const char *bytes, size_t size)
{
    if (may_be_bam(bytes, size)) {
        return BIOOPT_OK;
    }
    const source from = source_memory("reads", bytes, size);
    const read_settings everything = {.qualities = true, .fragments = true};
    bioopt_buffer together = {0};
    bioopt_buffer singly = {0};
    const bioopt_status status = list_reads(from, (read_settings){0}, 4096, &together);
    if (accepted(status)) {
        assert_ok(list_reads(from, everything, 1, &singly));
        assert_same_bytes(&singly, &together);
    }
    buffer_clear(&together);
    buffer_clear(&singly);
    return status;
}

const fuzz_target reads_target = {"reads", load_reads, read_texts, .prepare = prepare_reads};

static const char *const sheet_texts[] = {
    "sample\tclass\tr1\tr2\nP1\ttumour\ta_1.fq\ta_2.fq\nP2\tnormal\tb_1.fq,c_1.fq\tb_2.fq,c_2.fq\n",
    ("\xEF\xBB\xBFOur study\r\n\r\nSample ID;Condition;Patient;Batch;Split;lib.size\r\n"
     "\"a;\"\"1\";x;p;1;train;1,5e6\r\n# gone\r\nb;NA;-;2;test;20\r\nTotal;;;;;\r\n"),
    "\"label\",\"reads\"\n\"'=s1\",\"x\",\"/data/1.bam\"\n\"s\xC3\xA9\",\"y\",\"2.bam\"\n",
    "a.fq s1 x\nb.fq s2 y\n",
    "s1,x\rs2,y\rs3,x",
    NULL,
};

static void use_sheet(const bioopt_sheet *sheet)
{
    size_t count = 0;
    assert_ok(bioopt_sheet_count(sheet, &count));
    for (size_t i = 0; i < count; i++) {
        const char *name = NULL;
        assert_ok(bioopt_sheet_sample(sheet, i, &name, NULL));
        assert_true(*name);
    }
    try_writing(bioopt_sheet_format, sheet, BIOOPT_FORMAT_TEXT);
    try_writing(bioopt_sheet_format, sheet, BIOOPT_FORMAT_JSON);
}

/* The files that a sheet names are never opened. */
static bioopt_status load_sheet(const char *bytes, size_t size)
{
    bioopt_sheet *sheet = NULL;
    const bioopt_status status = bioopt_sheet_parse(bytes, size, "study", &sheet);
    if (accepted(status)) {
        use_sheet(sheet);
    }
    bioopt_sheet_destroy(sheet);
    return status;
}

const fuzz_target sheet_target = {"sheet", load_sheet, .texts = sheet_texts};

/* The last row is found by its name, with the same values; unless a forged file of unstranded
 * counts has a k-mer on the wrong strand, which is not worth a check of every row. */
static void check_last_row(const bioopt_matrix *matrix, size_t features, size_t samples)
{
    double *values = NULL;
    bioopt_buffer *name = NULL;
    int32_t k = 0;
    int32_t stranded = 0;
    assert_ok(bioopt_matrix_kmers(matrix, &k, &stranded));
    assert_ok(ALLOC(values, 2 * samples));
    if (accepted(bioopt_matrix_rows(matrix, features - 1, 1, values, &name)) &&
        accepted(bioopt_matrix_lookup(matrix, name->bytes, values + samples))) {
        for (size_t i = 0; i < samples; i++) {
            assert_true(isfinite(values[i]));
            assert_true(values[i] == values[samples + i] || (k > 0 && !stranded));
        }
    }
    bioopt_buffer_destroy(name);
    memory_free(values);
}

/* Rows that stay in a file may prove damaged at any time. */
static void use_matrix(const bioopt_matrix *matrix)
{
    size_t features = 0;
    size_t samples = 0;
    bioopt_sheet *sheet = NULL;
    assert_ok(bioopt_matrix_shape(matrix, &features, &samples));
    if (features > 0) {
        check_last_row(matrix, features, samples);
    }
    try_writing(bioopt_matrix_dump, matrix, NULL, 0, features);
    try_writing(bioopt_matrix_format, matrix, BIOOPT_FORMAT_TEXT);
    try_writing(bioopt_matrix_format, matrix, BIOOPT_FORMAT_JSON);
    assert_ok(bioopt_matrix_sheet(matrix, &sheet));
    use_sheet(sheet);
    bioopt_sheet_destroy(sheet);
}

static const char *const table_texts[] = {
    "gene\tP1\tP2\nTP53\t1204\t877.5\nEGFR\t0\t3e1\n__no_feature\t5\t6\n",
    "Counts\r\n\r\n;a;b;Total\r\n\"x;1\";0,5;1;1,5\r\n'=y;-2;3;1\r\n",
    ("# featureCounts\nGeneid,Chr,Start,Length,note,s1,s2\ng1,chr1,5,90,a gene,1,2\n"
     "g2,chr2,7,80,another,3,4\n"),
    "\"\",\"id\",\"a\",\"b\"\n\"1\",\"g1\",1.25,2\n\"2\",\"g2\",3,4\n",
    "a b c\ngroup x y x\n17 1 2 3\n99 4 5 6",
    NULL,
};

/* The published GECKO's binary matrix, of two k-mers in two samples. */
static void prepare_table(seed_list *seeds)
{
    static const char names[][64] = {"kmer", "s1", "s2", "group", "x", "y"};
    bioopt_buffer file = {0};
    buffer_append(&file, &(float){421.21F}, sizeof(float));
    buffer_append(&file, (uint64_t[]){4, 3}, 2 * sizeof(uint64_t));
    buffer_append(&file, names, sizeof names);
    for (uint64_t number = 1; number <= 2; number++) {
        buffer_append(&file, &number, sizeof number);
        buffer_append(&file, (float[]){0.5F, 7}, 2 * sizeof(float));
    }
    seeds_add(seeds, file.bytes, file.size);
    buffer_clear(&file);
}

static bioopt_status load_table(const char *bytes, size_t size)
{
    bioopt_matrix *matrix = NULL;
    const bioopt_status status = bioopt_matrix_parse(bytes, size, &matrix);
    if (accepted(status)) {
        use_matrix(matrix);
    }
    bioopt_matrix_destroy(matrix);
    return status;
}

const fuzz_target table_target = {"table", load_table, table_texts, .prepare = prepare_table};

static const char *const count_texts[] = {
    "AAAAC\t3\nACGTA\t12\nCCCGG\t1\n",
    "TTTGA 7\r\nacgta 2\r\n",
    ">4\nAACCG\n>18\nACGTA\n",
    NULL,
};

/* Gives each of some samples these bytes as its file. */
static bioopt_status count_copies(const char *bytes, size_t size, size_t copies,
                                  const char *settings, bioopt_matrix **matrix)
{
    static const char *const names[] = {"a", "b", "c"};
    bioopt_sheet *sheet = NULL;
    bioopt_run *run = NULL;
    bioopt_options *options = options_with(bioopt_count_options_create, settings);
    assert_ok(bioopt_sheet_create(&sheet));
    for (size_t i = 0; i < MIN(copies, LENGTH(names)); i++) {
        assert_ok(bioopt_sheet_add_sample(sheet, names[i], names[i]));
        assert_ok(bioopt_sheet_add_bytes(sheet, names[i], bytes, size, BIOOPT_MATE_AUTO));
    }
    bioopt_status status = bioopt_count_start(sheet, options, &run);
    status = status == BIOOPT_OK ? bioopt_run_finish(run) : status;
    status = status == BIOOPT_OK ? bioopt_count_result(run, matrix) : status;
    bioopt_run_destroy(run);
    bioopt_options_destroy(options);
    bioopt_sheet_destroy(sheet);
    return status;
}

/* The second of two parts, to join inputs with. */
static const char *last_part;
static const char *joined;

static bioopt_buffer *count_file(const char *reads, size_t samples, const char *settings)
{
    bioopt_matrix *matrix = NULL;
    bioopt_buffer *file = NULL;
    assert_ok(count_copies(reads, strlen(reads), samples, settings, &matrix));
    assert_ok(bioopt_matrix_encode(matrix, &file));
    bioopt_matrix_destroy(matrix);
    return file;
}

static void prepare_counts(seed_list *seeds)
{
    static const char short_read[] = ">r\nGATTACAGGCTTAACCGTAGCTAGGATCCATTTTTTTTGCAAGT\n";
    char two_blocks[BLOCK_ROWS + 100] = ">r\n";
    rng random = rng_stream(1, 0);
    for (size_t i = strlen(two_blocks); i + 1 < sizeof two_blocks; i++) {
        two_blocks[i] = "ACGT"[rng_below(&random, 4)];
    }
    seeds_take(seeds, count_file(two_blocks, 1, "k=8"));
    seeds_take(seeds, count_file(short_read, 1, "k=5"));
    seeds_take(seeds, count_file(short_read, 2, "k=40 stranded=1 trim=1"));
    seeds_take(seeds, count_file(short_read, 3, "k=9 part=1/2"));
    bioopt_buffer *file = count_file(short_read, 3, "k=9 part=2/2");
    last_part = scratch_write("last-part", file->bytes, file->size);
    joined = scratch_path("joined");
    bioopt_buffer_destroy(file);
}

/* Mends each frame's CRC-32, and the index's digest of the blocks. */
static void repair_counts(bioopt_buffer *file)
{
    enum { FIRST_FRAME = 12, DIGEST_AT = INDEX_START_SIZE - sizeof(digest) };
    block_index seen = {0};
    uint32_t size = 0;
    for (size_t at = FIRST_FRAME; at + FRAME_OVERHEAD <= file->size; at += size + FRAME_OVERHEAD) {
        uint8_t *content = (uint8_t *)file->bytes + at + sizeof size;
        memcpy(&size, file->bytes + at, sizeof size);
        if (size > file->size - at - FRAME_OVERHEAD || !format_recognise(file->bytes, file->size)) {
            break;
        }
        const kmer_block block = {.bytes = content, .size = size};
        if (size >= INDEX_START_SIZE && block_rows(&block) == 0) {
            const digest sum = digest_end(&seen.sum);
            memcpy(content + DIGEST_AT, &sum, sizeof sum);
        }
        const uint32_t checksum = checksum_update(0, content, size);
        memcpy(content + size, &checksum, sizeof checksum);
        if (at > FIRST_FRAME) {
            assert_ok(index_add(&seen, &block, checksum));
        }
    }
    index_clear(&seen);
}

/* A large file is read on demand, by other code than a small one. */
static bioopt_status load_binary_counts(const char *bytes, size_t size)
{
    bioopt_matrix *whole = NULL;
    bioopt_matrix *on_demand = NULL;
    const bioopt_status status = bioopt_matrix_parse(bytes, size, &whole);
    if (accepted(status)) {
        use_matrix(whole);
        assert_round_trip(matrix, bioopt_matrix_encode, whole);
    }
    const char *path = as_file(bytes, size);
    accepted(bioopt_matrix_join((const char *[]){path, last_part}, 2, joined));
    assert_ok(ALLOC(on_demand, 1));
    if (accepted(format_open(path, FILE_FOREIGN, on_demand))) {
        use_matrix(on_demand);
    } else {
        assert_null(whole);
    }
    bioopt_matrix_destroy(whole);
    bioopt_matrix_destroy(on_demand);
    return status;
}

static bioopt_status load_counts(const char *bytes, size_t size)
{
    if (may_be_bam(bytes, size)) {
        return BIOOPT_OK;
    }
    bioopt_matrix *merged = NULL;
    const bioopt_status status = count_copies(bytes, size, 2, "k=5", &merged);
    if (accepted(status)) {
        use_matrix(merged);
        assert_round_trip(matrix, bioopt_matrix_encode, merged);
    }
    bioopt_matrix_destroy(merged);
    return format_recognise(bytes, size) ? load_binary_counts(bytes, size) : status;
}

const fuzz_target counts_target = {"counts", load_counts, count_texts, prepare_counts,
                                   repair_counts};
