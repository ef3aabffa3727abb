#include "api/trial.h"

#include "core/buffer.h"
#include "core/digest.h"
#include "io/source.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* The linker sends the library's clock here. It stands still, so that reports can be compared. */
int __wrap_clock_gettime(clockid_t clock, struct timespec *now);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    (void)clock;
    *now = (struct timespec){0};
    return 0;
}

void trial_run(trial *t, const row *called, size_t variant, bool isolated)
{
    *t = (trial){.row = called, .variant = variant, .isolated = isolated, .change = "no change"};
    error_set("%s", "");
    t->status = called->call(t);
}

const char *trial_describe(const trial *t)
{
    static _Thread_local char text[2 * ERROR_MESSAGE_SIZE];
    (void)snprintf(text, sizeof text, "%s, variant %zu (%s): status %d, \"%s\"", t->row->name,
                   t->variant, t->change, t->status, bioopt_last_error());
    return text;
}

void trial_clear(trial *t)
{
    for (size_t i = 0; i < t->owned_count; i++) {
        t->owned[i].type->destroy(t->owned[i].pointer);
    }
    for (size_t i = 0; i < t->made_count; i++) {
        t->made[i].type->destroy(t->made[i].pointer == t ? NULL : t->made[i].pointer);
    }
    if (*t->path) {
        remove_tree(t->path);
    }
}

static uint64_t digest_of(const void *bytes, size_t size)
{
    digester sum = {0};
    digest_bytes(&sum, size ? bytes : "", size);
    return digest_end(&sum).words[0];
}

static uint64_t digest_file(const char *path)
{
    struct stat facts;
    bioopt_buffer content = {0};
    if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode)) {
        assert_ok(source_read_all(source_file(path), &content));
    }
    const uint64_t sum = digest_of(content.bytes, content.size);
    buffer_clear(&content);
    return sum;
}

static uint64_t digest_results(const trial *t)
{
    uint64_t sum = digest_file(t->path);
    for (size_t i = 0; i < t->result_count; i++) {
        const char *texts[LIST_ROOM];
        memcpy(texts, t->results[i], sizeof texts);
        for (size_t j = 0; t->result_kinds[i] == RESULT_TEXTS && j < LIST_ROOM && texts[j]; j++) {
            sum += digest_of(texts[j], strlen(texts[j]));
        }
        sum += t->result_kinds[i] == RESULT_BYTES ? digest_of(t->results[i], RESULT_SIZE) : 0;
    }
    for (size_t i = 0; i < t->made_count; i++) {
        const bioopt_buffer *buffer = t->made[i].pointer;
        if (buffer && strcmp(t->made[i].type->name, "buffer") == 0) {
            sum += digest_of(buffer->bytes, buffer->size);
        }
    }
    return sum;
}

size_t count_variants(const row *called)
{
    trial t;
    trial_run(&t, called, SIZE_MAX, false);
    trial_clear(&t);
    return t.offers + 1;
}

/* Compilers evaluate arguments in any order, so this depends on no order of results or offers. */
uint64_t row_answers(const row *called, size_t variants, bool isolated)
{
    uint64_t answers = 0;
    for (size_t variant = 0; variant < variants; variant++) {
        trial t;
        trial_run(&t, called, variant, isolated);
        answers += t.status == BIOOPT_OK ? digest_results(&t) : 0;
        trial_clear(&t);
    }
    return answers;
}
