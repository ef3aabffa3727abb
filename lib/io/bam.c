/* The adapter to htslib, for SAM, BAM and CRAM.
 *
 * htslib is never given a name to open, which it might take for a URL. It reads from our stream, so
 * files, pipes and memory are alike, and BAM's gzip layer is checked like any other. */
#include "core/memory.h"
#include "io/read_formats.h"

#include <errno.h>
#include <htslib/cram.h>
#include <htslib/faidx.h>
#include <htslib/hfile.h>
#include <htslib/hts_log.h>
#include <htslib/sam.h>
#include <stdlib.h>
#include <strings.h>

/* htslib's interface for plug-ins, which it exports but installs no header for. */
struct hFILE_backend {
    ssize_t (*read)(hFILE *file, void *bytes, size_t size);
    ssize_t (*write)(hFILE *file, const void *bytes, size_t size);
    off_t (*seek)(hFILE *file, off_t offset, int whence);
    int (*flush)(hFILE *file);
    int (*close)(hFILE *file);
};
hFILE *hfile_init(size_t struct_size, const char *mode, size_t capacity);

typedef struct {
    hFILE base;
    bam_parser *parser;
} stream_file;

struct bam_parser {
    stream *input;
    bioopt_status input_status; /* a failure of ours, which htslib cannot pass on */
    hFILE *bytes;
    htsFile *file; /* owns `bytes` */
    bool is_cram;
    sam_hdr_t *header;
    bam1_t *record;
    size_t record_count;
    size_t longest_mb;
    size_t pending;          /* bytes that htslib has taken since it last gave a record */
    bioopt_buffer reference; /* its path; empty if there is none */
    faidx_t *reference_index;
    bool *verified; /* for each sequence of the header */
};

static ssize_t read_stream(hFILE *file, void *bytes, size_t size)
{
    bam_parser *parser = ((stream_file *)file)->parser;
    size_t got = 0;
    if (parser->input_status == BIOOPT_OK) {
        parser->input_status = stream_read(parser->input, bytes, size, &got);
    }
    parser->pending += got;
    if (parser->pending > parser->longest_mb << 20) {
        parser->input_status = FAIL(BIOOPT_ERROR_LIMIT,
                                    "%s: the header or a record is larger than the limit of %zu MB",
                                    stream_name(parser->input), parser->longest_mb);
    }
    if (parser->input_status != BIOOPT_OK) {
        errno = EIO;
        return -1;
    }
    return (ssize_t)got;
}

static off_t refuse_seek(hFILE *file, off_t offset, int whence)
{
    (void)file;
    (void)offset;
    (void)whence;
    errno = ESPIPE;
    return -1;
}

static int leave_open(hFILE *file)
{
    (void)file;
    return 0;
}

static const struct hFILE_backend stream_backend = {
    .read = read_stream, .seek = refuse_seek, .close = leave_open};

bool bam_recognises(const char *bytes, size_t size)
{
    static const char starts[][5] = {"BAM\1", "CRAM", "@HD\t", "@SQ\t", "@RG\t", "@PG\t"};
    for (size_t i = 0; size >= 4 && i < LENGTH(starts); i++) {
        if (memcmp(bytes, starts[i], 4) == 0) {
            return true;
        }
    }
    return false;
}

static bioopt_status out_of_memory(void)
{
    return FAIL(BIOOPT_ERROR_MEMORY, "out of memory");
}

static bioopt_status refuse_truncated(const bam_parser *parser)
{
    return FAIL(BIOOPT_ERROR_INPUT,
                "%s: the file is truncated: it stops after %zu records, with no end-of-file marker",
                stream_name(parser->input), parser->record_count);
}

/* Says why htslib failed. A whole CRAM file always has its end-of-file marker still to come. */
static bioopt_status explain_failure(const bam_parser *parser)
{
    char next = 0;
    const bool exhausted = parser->is_cram && hpeek(parser->bytes, &next, 1) == 0;
    TRY(parser->input_status);
    const char *name = stream_name(parser->input);
    if (exhausted) {
        return refuse_truncated(parser);
    }
    if (!parser->header) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: the header is malformed or truncated", name);
    }
    if (!parser->is_cram || sam_hdr_nref(parser->header) == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: record %zu is malformed or truncated", name,
                    parser->record_count + 1);
    }
    if (parser->reference.size == 0) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: the CRAM file needs its reference, or is damaged: set the option "
                    "reference to the FASTA file that it was made with",
                    name);
    }
    return FAIL(BIOOPT_ERROR_INPUT,
                "%s: the option reference names the wrong file, or the CRAM file is damaged: "
                "record %zu cannot be decoded with %s",
                name, parser->record_count + 1, parser->reference.bytes);
}

/* Without these tags in its own copy of the header, htslib has nothing to look a reference up by,
 * whether on a server, in REF_PATH or in a cache. */
static bioopt_status forbid_lookups(const bam_parser *parser)
{
    sam_hdr_t *header = cram_fd_get_header(parser->file->fp.cram);
    for (int i = 0; i < sam_hdr_nref(parser->header); i++) {
        const char *name = sam_hdr_tid2name(parser->header, i);
        if (sam_hdr_remove_tag_id(header, "SQ", "SN", name, "M5") < 0 ||
            sam_hdr_remove_tag_id(header, "SQ", "SN", name, "UR") < 0) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s: the header's sequence '%s' is malformed",
                        stream_name(parser->input), name);
        }
    }
    return BIOOPT_OK;
}

/* A path that starts with '/' or "./" is no URL, but what follows "##idx##" in it could be. */
static bioopt_status use_reference(bam_parser *parser, const char *path)
{
    buffer_printf(&parser->reference, "%s%s", path[0] == '/' ? "" : "./", path);
    TRY(buffer_status(&parser->reference));
    const char *local = parser->reference.bytes;
    stream *trial = NULL;
    const bioopt_status status = stream_open(source_file(local), &trial);
    stream_close(trial);
    if (status != BIOOPT_OK) {
        return FAIL(status, "the option reference: %s", bioopt_last_error());
    }
    parser->reference_index = strstr(path, HTS_IDX_DELIM) ? NULL : fai_load(local);
    if (!parser->reference_index || hts_set_fai_filename(parser->file, local) != 0) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "the option reference: %s must be FASTA, plain or bgzipped, with a .fai index "
                    "beside it or room to write one",
                    path);
    }
    return ALLOC(parser->verified, (size_t)sam_hdr_nref(parser->header));
}

bioopt_status bam_open(stream *input, read_settings settings, bam_parser **parser)
{
    TRY(ALLOC(*parser, 1));
    bam_parser *self = *parser;
    self->input = input;
    self->longest_mb = settings.longest_mb;
    if (hts_get_log_level() != HTS_LOG_OFF) {
        hts_set_log_level(HTS_LOG_OFF); /* htslib has one level for the whole process */
    }
    self->record = bam_init1();
    self->bytes = self->record ? hfile_init(sizeof(stream_file), "r", 0) : NULL;
    if (!self->bytes) {
        return out_of_memory();
    }
    self->bytes->backend = &stream_backend;
    ((stream_file *)self->bytes)->parser = self;
    self->file = hts_hopen(self->bytes, "-", "r");
    self->header = self->file ? sam_hdr_read(self->file) : NULL;
    if (!self->header) {
        return explain_failure(self);
    }
    self->is_cram = hts_get_format(self->file)->format == cram;
    if (!self->is_cram) {
        return BIOOPT_OK;
    }
    const int fields =
        SAM_QNAME | SAM_FLAG | SAM_RNAME | SAM_SEQ | (settings.qualities ? SAM_QUAL : 0);
    if (hts_set_opt(self->file, CRAM_OPT_REQUIRED_FIELDS, fields) != 0 ||
        hts_set_opt(self->file, CRAM_OPT_DECODE_MD, 0) != 0) {
        return explain_failure(self);
    }
    TRY(forbid_lookups(self));
    return settings.reference ? use_reference(self, settings.reference) : BIOOPT_OK;
}

void bam_close(bam_parser *parser)
{
    if (!parser) {
        return;
    }
    if (parser->file) {
        hts_close(parser->file);
    } else if (parser->bytes) {
        hclose_abruptly(parser->bytes);
    }
    sam_hdr_destroy(parser->header);
    bam_destroy1(parser->record);
    fai_destroy(parser->reference_index);
    buffer_clear(&parser->reference);
    memory_free(parser->verified);
    memory_free(parser);
}

/* The MD5 sum of a reference sequence in upper case, as a header gives it. */
static bioopt_status digest_sequence(const faidx_t *index, const char *name, char hex[33])
{
    hts_pos_t length = 0;
    char *bases = faidx_fetch_seq64(index, name, 0, HTS_POS_MAX, &length);
    hts_md5_context *md5 = bases ? hts_md5_init() : NULL;
    if (!md5) {
        free(bases);
        return FAIL(BIOOPT_ERROR_FILE, "the option reference: cannot read its sequence '%s'", name);
    }
    for (hts_pos_t i = 0; i < length; i++) {
        bases[i] = (char)(bases[i] >= 'a' ? bases[i] - ('a' - 'A') : bases[i]);
    }
    unsigned char digest[16];
    hts_md5_update(md5, bases, (unsigned long)length);
    hts_md5_final(digest, md5);
    hts_md5_hex(hex, digest);
    hts_md5_destroy(md5);
    free(bases);
    return BIOOPT_OK;
}

/* htslib does not check the reference of a CRAM slice that spans several sequences, and would
 * decode other bases than were sequenced. */
static bioopt_status verify_reference(bam_parser *parser, int sequence)
{
    if (!parser->verified || sequence < 0 || sequence >= sam_hdr_nref(parser->header) ||
        parser->verified[sequence]) {
        return BIOOPT_OK;
    }
    parser->verified[sequence] = true;
    const char *name = sam_hdr_tid2name(parser->header, sequence);
    kstring_t expected = KS_INITIALIZE;
    if (!faidx_has_seq(parser->reference_index, name) ||
        sam_hdr_find_tag_id(parser->header, "SQ", "SN", name, "M5", &expected) != 0) {
        return BIOOPT_OK;
    }
    char actual[33];
    bioopt_status status = digest_sequence(parser->reference_index, name, actual);
    if (status == BIOOPT_OK && strcasecmp(actual, expected.s) != 0) {
        status = FAIL(BIOOPT_ERROR_INPUT,
                      "%s: the option reference names the wrong file: '%s' in %s is not the "
                      "sequence that the CRAM file was made with",
                      stream_name(parser->input), name, parser->reference.bytes);
    }
    ks_free(&expected);
    return status;
}

static bioopt_status check_end(const bam_parser *parser)
{
    TRY(parser->input_status);
    const enum htsExactFormat format = hts_get_format(parser->file)->format;
    const bool truncated = (format == cram && cram_eof(parser->file->fp.cram) == 2) ||
                           (format == bam && stream_lacks_end_marker(parser->input));
    return truncated ? refuse_truncated(parser) : BIOOPT_OK;
}

/* An aligner stores the reverse complement of a read that maps to the other strand. */
static bioopt_status append_as_sequenced(const bam1_t *record, bioopt_buffer *bases)
{
    static const char letters[] = "=ACMGRSVTWYHKDBN";
    static const char complements[] = "=TGKCYSBAWRDMHVN";
    const size_t length = (size_t)record->core.l_qseq;
    const uint8_t *packed = bam_get_seq(record);
    char *room = buffer_reserve(bases, length);
    if (!room) {
        return buffer_status(bases);
    }
    if (bam_is_rev(record)) {
        for (size_t i = 0; i < length; i++) {
            room[length - 1 - i] = complements[bam_seqi(packed, i)];
        }
    } else {
        for (size_t i = 0; i < length; i++) {
            room[i] = letters[bam_seqi(packed, i)];
        }
    }
    buffer_commit(bases, length);
    return BIOOPT_OK;
}

/* A record without qualities has 255 for each, which becomes the best that FASTQ can spell. */
static void append_qualities(const bam1_t *record, bioopt_buffer *qualities)
{
    const size_t length = (size_t)record->core.l_qseq;
    const uint8_t *scores = bam_get_qual(record);
    const bool reversed = bam_is_rev(record);
    char *room = buffer_reserve(qualities, length);
    if (!room) {
        return;
    }
    for (size_t i = 0; i < length; i++) {
        room[reversed ? length - 1 - i : i] = (char)MIN('!' + scores[i], '~');
    }
    buffer_commit(qualities, length);
}

bioopt_status bam_next(bam_parser *parser, bioopt_buffer *bases, bioopt_buffer *qualities,
                       read_facts *facts)
{
    const bam1_core_t *core = &parser->record->core;
    do {
        const int result = sam_read1(parser->file, parser->header, parser->record);
        if (result < 0) {
            return result == -1 ? check_end(parser) : explain_failure(parser);
        }
        parser->record_count++;
        parser->pending = 0;
    } while (core->flag & (BAM_FSECONDARY | BAM_FSUPPLEMENTARY));
    TRY(verify_reference(parser, core->tid));
    *facts = (read_facts){.found = true,
                          .name = bam_get_qname(parser->record),
                          .second_mate = (core->flag & (BAM_FREAD1 | BAM_FREAD2)) == BAM_FREAD2};
    if (qualities) {
        append_qualities(parser->record, qualities);
    }
    return append_as_sequenced(parser->record, bases);
}
