/* The adapter to ISA-L, which inflates twice as fast as zlib.
 *
 * Bytes pass through up to three stages: the source's own (`pending`), gzip if they start with its
 * signature, and the first bytes of the content (`head`), which are kept so that they can be peeked
 * at. Nothing seeks, so a pipe is as good as a file. */
#include "io/source.h"

#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

enum { HEAD_SIZE = 4096, BLOCK_SIZE = 1 << 17, LARGEST_STEP = 1 << 30, GZIP_FIRST_BYTE = 0x1F };
enum { LONGEST_BLANK_MB = 64 }; /* a spreadsheet may save a million empty rows */

typedef struct {
    const unsigned char *next;
    size_t left;
} byte_range;

typedef enum { BETWEEN_MEMBERS, IN_HEADER, IN_BODY } member_stage;

struct stream {
    char *name;
    int descriptor; /* -1 for memory */
    bool standard;  /* it is standard input */
    bool drained;   /* the descriptor has no more to give */
    unsigned char *block;
    byte_range pending; /* in `block`, or in the caller's memory */
    uint64_t fetched;
    uint64_t given;  /* of the content */
    uint64_t blanks; /* of the last that was appended, in pieces of nothing but white space */
    size_t most_mb;  /* 0 for no limit */

    struct inflate_state *inflater; /* NULL unless it is gzipped */
    member_stage stage;
    struct isal_gzip_header header;

    unsigned char head[HEAD_SIZE];
    byte_range unread_head;
};

static size_t take(byte_range *range, void *bytes, size_t size)
{
    const size_t taken = MIN(size, range->left);
    if (taken > 0) {
        memcpy(bytes, range->next, taken);
        range->next += taken;
        range->left -= taken;
    }
    return taken;
}

/* Adds to `got` until it reaches `size` or the file ends. */
static bioopt_status fetch(stream *input, unsigned char *bytes, size_t size, size_t *got)
{
    while (*got < size && !input->drained) {
        const ssize_t count = read(input->descriptor, bytes + *got, size - *got);
        if (count >= 0) {
            input->drained = count == 0;
            input->fetched += (size_t)count;
            *got += (size_t)count;
        } else if (errno != EINTR) {
            return FAIL_SYSTEM(input->name, "read");
        }
    }
    return BIOOPT_OK;
}

/* Leaves nothing pending only at the end of the source. */
static bioopt_status refill(stream *input)
{
    if (input->pending.left > 0) {
        return BIOOPT_OK;
    }
    input->pending.next = input->block;
    return fetch(input, input->block, BLOCK_SIZE, &input->pending.left);
}

static bioopt_status refuse_gzip(const stream *input, int code)
{
    const char *cause = code == ISAL_INCORRECT_CHECKSUM ? "a checksum is wrong"
                        : input->stage == IN_HEADER     ? "what should be a gzip header is not one"
                                                        : "it cannot be decoded";
    return FAIL(BIOOPT_ERROR_INPUT, "%s: the gzip data is damaged before byte %llu: %s",
                input->name, (unsigned long long)stream_position(input), cause);
}

/* isal_inflate() can read the header too, but forgets it if it comes in two parts. */
static int advance_member(stream *input)
{
    struct inflate_state *inflater = input->inflater;
    if (input->stage == IN_BODY) {
        const int code = isal_inflate(inflater);
        input->stage = inflater->block_state == ISAL_BLOCK_FINISH ? BETWEEN_MEMBERS : IN_BODY;
        return code;
    }
    const int code = isal_read_gzip_header(inflater, &input->header);
    if (code == ISAL_DECOMP_OK) {
        input->stage = IN_BODY;
        inflater->crc_flag = ISAL_GZIP_NO_HDR_VER;
    }
    return code == ISAL_END_INPUT ? ISAL_DECOMP_OK : code;
}

static bioopt_status inflate_some(stream *input, unsigned char *bytes, size_t size, size_t *got)
{
    struct inflate_state *inflater = input->inflater;
    if (input->stage == BETWEEN_MEMBERS) {
        isal_inflate_init(inflater);
        input->header = (struct isal_gzip_header){0};
        input->stage = IN_HEADER;
        if (input->pending.next[0] != GZIP_FIRST_BYTE) {
            return refuse_gzip(input, ISAL_INVALID_WRAPPER);
        }
    }
    const bool is_starved = input->pending.left == 0;
    const size_t earlier = *got;
    inflater->next_in = (uint8_t *)input->pending.next;
    inflater->avail_in = (uint32_t)MIN(input->pending.left, LARGEST_STEP);
    inflater->next_out = bytes + *got;
    inflater->avail_out = (uint32_t)MIN(size - *got, LARGEST_STEP);
    const int code = advance_member(input);
    input->pending.left -= (size_t)(inflater->next_in - input->pending.next);
    input->pending.next = inflater->next_in;
    *got = (size_t)(inflater->next_out - bytes);
    if (code != ISAL_DECOMP_OK) {
        return refuse_gzip(input, code);
    }
    if (is_starved && *got == earlier && input->stage != BETWEEN_MEMBERS) {
        return FAIL(BIOOPT_ERROR_INPUT,
                    "%s: the file is truncated: its gzip data stops short after %llu bytes",
                    input->name, (unsigned long long)stream_position(input));
    }
    return BIOOPT_OK;
}

static bioopt_status inflate_into(stream *input, unsigned char *bytes, size_t size, size_t *got)
{
    while (*got < size) {
        TRY(refill(input));
        if (input->stage == BETWEEN_MEMBERS && input->pending.left == 0) {
            break;
        }
        TRY(inflate_some(input, bytes, size, got));
    }
    return BIOOPT_OK;
}

static bioopt_status read_content(stream *input, void *bytes, size_t size, size_t *got)
{
    *got = take(&input->unread_head, bytes, size);
    if (input->inflater) {
        return inflate_into(input, bytes, size, got);
    }
    *got += take(&input->pending, (char *)bytes + *got, size - *got);
    return fetch(input, bytes, size, got);
}

void stream_limit(stream *input, size_t most_mb)
{
    input->most_mb = most_mb;
}

bioopt_status stream_read(stream *input, void *bytes, size_t size, size_t *got)
{
    TRY(read_content(input, bytes, size, got));
    input->given += *got;
    if (input->most_mb > 0 && input->given > (uint64_t)input->most_mb << 20) {
        return FAIL(BIOOPT_ERROR_LIMIT, "%s: the content is larger than the limit of %zu MB",
                    input->name, input->most_mb);
    }
    return BIOOPT_OK;
}

static bool starts_with(byte_range range, const char *signature)
{
    return range.left >= strlen(signature) && memcmp(range.next, signature, strlen(signature)) == 0;
}

static bioopt_status refuse_other_containers(const stream *input)
{
    static const struct {
        char signature[12];
        char advice[80];
    } containers[] = {
        {"BZh9", "compressed with bzip2: decompress it, or use gzip"},
        {"\3757zXZ", "compressed with xz: decompress it, or use gzip"},
        {"\x28\xb5\x2f\xfd", "compressed with zstd: decompress it, or use gzip"},
        {"\x1f\x8b", "compressed with gzip twice: decompress it once"},
        {"PK\3\4", "a zip archive or an Excel workbook (xlsx): unpack it, or save it as CSV"},
        {"\xd0\xcf\x11\xe0", "an Excel workbook (xls): save it as CSV"},
        {"NCBI.sra", "an SRA archive: convert it with fasterq-dump"},
        {"\xff\xfe", "UTF-16 text: save it as UTF-8"},
        {"\xfe\xff", "UTF-16 text: save it as UTF-8"},
    };
    for (size_t i = 0; i < LENGTH(containers); i++) {
        if (starts_with(input->unread_head, containers[i].signature)) {
            return FAIL(BIOOPT_ERROR_INPUT, "%s: the file is %s", input->name,
                        containers[i].advice);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status attach(stream *input, source from)
{
    const bool standard = !from.bytes && strcmp(from.name, "-") == 0;
    TRY(COPY_STRING(input->name, standard ? "standard input" : from.name));
    input->standard = standard;
    input->most_mb = from.most_mb;
    if (from.bytes) {
        input->pending = (byte_range){from.bytes, from.size};
        input->fetched = from.size;
        input->drained = true;
        return BIOOPT_OK;
    }
    input->descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(from.name, O_RDONLY | O_CLOEXEC);
    if (input->descriptor < 0) {
        return FAIL_SYSTEM(input->name, "open");
    }
    TRY(ALLOC(input->block, BLOCK_SIZE));
    return refill(input);
}

static bioopt_status start(stream *input, source from)
{
    TRY(attach(input, from));
    if (starts_with(input->pending, "\x1f\x8b")) {
        TRY(ALLOC(input->inflater, 1));
    }
    size_t got = 0;
    TRY(read_content(input, input->head, HEAD_SIZE, &got));
    input->unread_head = (byte_range){input->head, got};
    return refuse_other_containers(input);
}

bioopt_status stream_open(source from, stream **input)
{
    *input = NULL;
    REQUIRE(from.size <= PTRDIFF_MAX); /* not a negative length */
    TRY(ALLOC(*input, 1));
    (*input)->descriptor = -1;
    const bioopt_status status = start(*input, from);
    if (status != BIOOPT_OK) {
        stream_close(*input);
        *input = NULL;
    }
    return status;
}

void stream_close(stream *input)
{
    if (!input) {
        return;
    }
    memory_free(input->inflater);
    if (input->descriptor >= 0) {
        close(input->descriptor);
    }
    memory_free(input->block);
    memory_free(input->name);
    memory_free(input);
}

const char *stream_name(const stream *input)
{
    return input->name;
}

const char *stream_peek(const stream *input, size_t *size)
{
    *size = input->unread_head.left;
    return (const char *)input->unread_head.next;
}

uint64_t stream_position(const stream *input)
{
    return input->fetched - input->pending.left;
}

uint64_t stream_plain_size(const stream *input)
{
    struct stat facts;
    return !input->inflater && !input->standard && fstat(input->descriptor, &facts) == 0 &&
                   S_ISREG(facts.st_mode)
               ? (uint64_t)facts.st_size
               : 0;
}

bool stream_lacks_end_marker(const stream *input)
{
    return input->inflater && input->inflater->total_out > 0;
}

bioopt_status stream_append(stream *input, size_t size, bioopt_buffer *content, bool *ended)
{
    char *room = buffer_reserve(content, size);
    if (!room) {
        return FAIL(BIOOPT_ERROR_MEMORY, "%s: out of memory after reading %llu MB", input->name,
                    (unsigned long long)(input->given >> 20));
    }
    size_t got = 0;
    TRY(stream_read(input, room, size, &got));
    buffer_commit(content, got);
    *ended = got < size;
    input->blanks = strspn(room, " \t\r\n") == got ? input->blanks + got : 0;
    if (input->blanks > (uint64_t)LONGEST_BLANK_MB << 20) {
        return FAIL(BIOOPT_ERROR_LIMIT, "%s: blank text goes on for more than the limit of %d MB",
                    input->name, LONGEST_BLANK_MB);
    }
    return BIOOPT_OK;
}

bioopt_status source_read_if(source from, format_test recognise, bioopt_buffer *content)
{
    stream *input = NULL;
    TRY(stream_open(from, &input));
    size_t size = 0;
    const char *start = stream_peek(input, &size);
    bioopt_status status = BIOOPT_OK;
    for (bool ended = recognise && !recognise(start, size); status == BIOOPT_OK && !ended;) {
        status = stream_append(input, BLOCK_SIZE, content, &ended);
    }
    stream_close(input);
    return status;
}

bioopt_status source_read_all(source from, bioopt_buffer *content)
{
    return source_read_if(from, NULL, content);
}

uint32_t checksum_update(uint32_t checksum, const void *bytes, size_t size)
{
    return size > 0 ? crc32_gzip_refl(checksum, bytes, size) : checksum;
}
