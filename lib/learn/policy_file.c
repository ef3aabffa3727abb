/* A policy as bytes: a header, the numbers by code, the table's cells, and a CRC-32 of all that.
 * docs/learners.md gives the layout. A network is saved as safetensors instead. */
#include "io/output.h"
#include "io/source.h"
#include "learn/policy.h"
#include "ml/network/safetensors.h"

#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file is the memory's own layout");

static const char magic[8] = {'B', 'I', 'O', 'O', 'P', 'T', 'P', 'L'};
enum { FORMAT_VERSION = 1, LARGEST_FILE_MB = 16000 };

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t form;
    uint64_t fingerprint;
    uint64_t action_count;
    uint64_t code_count;
    uint64_t cell_count;
    uint16_t indexed;
    uint16_t hinted;
    float hint_weight;
} file_header;

_Static_assert(sizeof(file_header) == 56 && sizeof(q_cell) == 16, "stored layouts have no padding");

static void encode_table(const bioopt_policy *policy, bioopt_buffer *file)
{
    file_header header = {
        .version = FORMAT_VERSION,
        .form = policy->form,
        .fingerprint = policy->fingerprint,
        .action_count = policy->action_count,
        .code_count = policy->code_count,
        .cell_count = policy->table.count,
        .indexed = policy->table.indexed,
        .hinted = policy->hinted,
        .hint_weight = policy->hint_weight,
    };
    memcpy(header.magic, magic, sizeof magic);
    buffer_append(file, &header, sizeof header);
    buffer_append(file, policy->by_code, policy->code_count * sizeof(float));
    buffer_append(file, policy->table.cells, policy->table.count * sizeof(q_cell));
    const uint32_t checksum = checksum_update(0, file->bytes, file->size);
    buffer_append(file, &checksum, sizeof checksum);
}

bioopt_status bioopt_policy_encode(const bioopt_policy *policy, bioopt_buffer **bytes)
{
    REQUIRE_OUT(bytes);
    REQUIRE(policy);
    bioopt_buffer file = {0};
    if (policy->form == POLICY_NETWORK) {
        return buffer_hand_over(&file, q_network_encode(&policy->network, &file), bytes);
    }
    encode_table(policy, &file);
    return buffer_hand_over(&file, BIOOPT_OK, bytes);
}

bioopt_status bioopt_policy_save(const bioopt_policy *policy, const char *path)
{
    REQUIRE(policy && path);
    bioopt_buffer *file = NULL;
    TRY(bioopt_policy_encode(policy, &file));
    const bioopt_status status = output_save(path, file->bytes, file->size);
    bioopt_buffer_destroy(file);
    return status;
}

static bioopt_status check_file(const bioopt_buffer *file, file_header *header)
{
    uint32_t checksum = 0;
    if (file->size < sizeof *header + sizeof checksum ||
        memcmp(file->bytes, magic, sizeof magic) != 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "not a policy file");
    }
    memcpy(header, file->bytes, sizeof *header);
    if (header->version > FORMAT_VERSION) {
        return FAIL(BIOOPT_ERROR_INPUT, "this policy needs a newer bioopt than %s", BIOOPT_VERSION);
    }
    const size_t size = file->size - sizeof checksum;
    memcpy(&checksum, file->bytes + size, sizeof checksum);
    const bool fits =
        header->code_count <= size && header->cell_count <= size &&
        sizeof *header + header->code_count * sizeof(float) + header->cell_count * sizeof(q_cell) ==
            size;
    if (!fits || checksum != checksum_update(0, file->bytes, size) ||
        header->form >= POLICY_NETWORK ||
        (header->form == POLICY_STATE_VALUES) != (header->code_count == 0) ||
        !isfinite(header->hint_weight)) {
        return FAIL(BIOOPT_ERROR_INPUT, "the policy is truncated or damaged");
    }
    return BIOOPT_OK;
}

static bioopt_status decode_table(const bioopt_buffer *file, bioopt_policy **policy)
{
    file_header header;
    TRY(check_file(file, &header));
    TRY(ALLOC(*policy, 1));
    bioopt_policy *self = *policy;
    *self = (bioopt_policy){.form = (policy_form)header.form,
                            .fingerprint = header.fingerprint,
                            .action_count = header.action_count,
                            .code_count = header.code_count,
                            .hinted = header.hinted != 0,
                            .hint_weight = header.hint_weight};
    const char *codes = file->bytes + sizeof header;
    TRY(COPY(self->by_code, codes, self->code_count));
    for (size_t code = 0; code < self->code_count; code++) {
        const float number = self->by_code[code];
        if (!isfinite(number) && !(number < 0 && self->form == POLICY_CODE_VALUES)) {
            return FAIL(BIOOPT_ERROR_INPUT, "code %zu has no finite value", code);
        }
    }
    return q_table_load(&self->table, header.indexed != 0, codes + self->code_count * sizeof(float),
                        header.cell_count, self->action_count);
}

static bioopt_status decode(const bioopt_buffer *file, const char *name, bioopt_policy **policy)
{
    if (safetensors_recognise(file->bytes, file->size)) {
        TRY(ALLOC(*policy, 1));
        (*policy)->form = POLICY_NETWORK;
        return q_network_decode(&(*policy)->network, source_memory(name, file->bytes, file->size));
    }
    const bioopt_status status = decode_table(file, policy);
    return status == BIOOPT_OK ? status : FAIL(status, "%s: %s", name, bioopt_last_error());
}

static bool is_policy(const char *start, size_t size)
{
    return safetensors_recognise(start, size) ||
           (size >= sizeof magic && memcmp(start, magic, sizeof magic) == 0);
}

static bioopt_status load(source from, bioopt_policy **policy)
{
    bioopt_buffer file = {0};
    bioopt_status status = source_read_if(source_within(from, LARGEST_FILE_MB), is_policy, &file);
    if (status == BIOOPT_OK) {
        status = decode(&file, from.name, policy);
    }
    if (status != BIOOPT_OK) {
        bioopt_policy_destroy(*policy);
        *policy = NULL;
    }
    buffer_clear(&file);
    return status;
}

bioopt_status bioopt_policy_read(const char *path, bioopt_policy **policy)
{
    REQUIRE_OUT(policy);
    REQUIRE(path);
    return load(source_file(path), policy);
}

bioopt_status bioopt_policy_parse(const void *bytes, size_t size, bioopt_policy **policy)
{
    REQUIRE_OUT(policy);
    REQUIRE(bytes);
    return load(source_memory("the policy", bytes, size), policy);
}
