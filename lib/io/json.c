#include "io/json.h"

#include "core/memory.h"
#include "io/lines.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>

enum { LARGEST_FILE_MB = 256 };

static bioopt_status out_of_memory(void)
{
    return FAIL(BIOOPT_ERROR_MEMORY, "out of memory while writing JSON");
}

json_writer json_begin_writing(void)
{
    json_writer json = {.open = {json_object()}, .depth = 1};
    json.status = json.open[0] ? BIOOPT_OK : out_of_memory();
    return json;
}

/* Takes over `value`, which is NULL if it could not be made. */
static void put(json_writer *json, const char *key, json_t *value)
{
    if (json->status != BIOOPT_OK) {
        json_decref(value);
        return;
    }
    json_t *parent = json->open[json->depth - 1];
    if (key ? json_object_set_new(parent, key, value) : json_array_append_new(parent, value)) {
        json->status = out_of_memory();
    }
}

void json_put_text(json_writer *json, const char *key, const char *text)
{
    errno = 0; /* alone it tells a lack of memory from bad text, here and in reading */
    json_t *value = text ? json_string(text) : json_null();
    if (!value && errno != ENOMEM && json->status == BIOOPT_OK) {
        json->status = FAIL(BIOOPT_ERROR_INPUT, "'%s' is not UTF-8, so JSON cannot hold it", text);
    }
    put(json, key, value);
}

void json_put_int(json_writer *json, const char *key, int64_t value)
{
    put(json, key, json_integer(value));
}

void json_put_count(json_writer *json, const char *key, uint64_t value)
{
    put(json, key, value > INT64_MAX ? json_real((double)value) : json_integer((int64_t)value));
}

void json_put_real(json_writer *json, const char *key, double value)
{
    put(json, key, isfinite(value) ? json_real(value) : json_null());
}

void json_put_reals(json_writer *json, const char *key, const double *values, size_t count)
{
    json_open_array(json, key);
    for (size_t i = 0; i < count; i++) {
        json_put_real(json, NULL, values[i]);
    }
    json_close(json);
}

void json_put_flag(json_writer *json, const char *key, bool value)
{
    put(json, key, json_boolean(value));
}

void json_put_names(json_writer *json, const char *key, const name_list *names)
{
    json_open_array(json, key);
    for (size_t i = 0; i < names->count; i++) {
        json_put_text(json, NULL, names_at(names, i));
    }
    json_close(json);
}

void json_put_option(json_writer *json, option_value value)
{
    const option_type type = value.text && !value.is_auto ? value.spec->type : OPTION_TEXT;
    if (type == OPTION_FLAG) {
        json_put_flag(json, value.spec->name, value.whole != 0);
    } else if (type == OPTION_INT || type == OPTION_BYTES) {
        json_put_int(json, value.spec->name, value.whole);
    } else if (type == OPTION_REAL) {
        json_put_real(json, value.spec->name, value.real);
    } else {
        json_put_text(json, value.spec->name, value.text);
    }
}

void json_put_options(json_writer *json, const char *key, const bioopt_options *options)
{
    json_open_object(json, key);
    for (size_t i = 0; i < options_size(options); i++) {
        json_put_option(json, options_at(options, i));
    }
    json_close(json);
}

void json_put_origin(json_writer *json, const bioopt_options *options)
{
    json_put_text(json, "version", BIOOPT_VERSION);
    if (!options) {
        return;
    }
    for (size_t i = 0; i < options_size(options); i++) {
        const option_value value = options_at(options, i);
        if (strcmp(value.spec->name, "seed") == 0) {
            json_put_option(json, value);
        }
    }
    json_put_options(json, "options", options);
}

void json_fail(json_writer *json, bioopt_status status)
{
    json->status = json->status == BIOOPT_OK ? status : json->status;
}

static void open_inside(json_writer *json, const char *key, json_t *container)
{
    put(json, key, container);
    if (json->status == BIOOPT_OK && json->depth == JSON_DEEPEST) {
        json->status = FAIL(BIOOPT_ERROR_INTERNAL, "JSON is nested too deeply");
    }
    if (json->status == BIOOPT_OK) {
        json->open[json->depth++] = container;
    }
}

void json_open_object(json_writer *json, const char *key)
{
    open_inside(json, key, json_object());
}

void json_open_array(json_writer *json, const char *key)
{
    open_inside(json, key, json_array());
}

void json_close(json_writer *json)
{
    json->depth -= json->status == BIOOPT_OK;
}

static int append_part(const char *bytes, size_t size, void *text)
{
    buffer_append(text, bytes, size);
    return 0;
}

bioopt_status json_end_writing(json_writer *json, int digits, bioopt_buffer *text)
{
    const size_t style = (size_t)(JSON_INDENT(2) | JSON_REAL_PRECISION(digits));
    if (json->status == BIOOPT_OK && json_dump_callback(json->open[0], append_part, text, style)) {
        json->status = out_of_memory();
    }
    json_decref(json->open[0]);
    TRY(json->status);
    buffer_puts(text, "\n");
    return buffer_status(text);
}

bioopt_status json_quote(const char *text, bioopt_buffer *out)
{
    json_t *value = json_string(text);
    const bool failed = !value || json_dump_callback(value, append_part, out, JSON_ENCODE_ANY);
    json_decref(value);
    return failed ? out_of_memory() : BIOOPT_OK;
}

static json_reader parse(source bytes, size_t line, size_t flags, size_t *used)
{
    json_error_t error;
    json_reader json = {.name = bytes.name};
    errno = 0;
    json.root = json_loadb(bytes.bytes, bytes.size, JSON_REJECT_DUPLICATES | flags, &error);
    if (!json.root && errno == ENOMEM) {
        json.status = FAIL(BIOOPT_ERROR_MEMORY, "out of memory while reading %s", bytes.name);
    } else if (!json.root) {
        json.status = FAIL(BIOOPT_ERROR_INPUT, "%s:%zu: not valid JSON: %s", bytes.name,
                           line + (size_t)MAX(error.line, 1) - 1, error.text);
    }
    GIVE(used, (size_t)error.position);
    return json;
}

json_reader json_begin_reading(source from)
{
    bioopt_buffer text = {0};
    json_reader json = {.name = from.name,
                        .status = source_read_all(source_within(from, LARGEST_FILE_MB), &text)};
    if (json.status == BIOOPT_OK) {
        const char *bytes = text.size ? text.bytes : "";
        const size_t mark = byte_order_mark_size(bytes);
        json = parse(source_memory(from.name, bytes + mark, text.size - mark), 1, 0, NULL);
    }
    buffer_clear(&text);
    return json;
}

json_reader json_begin_part(source bytes, size_t line, size_t *used)
{
    return parse(bytes, line, JSON_DISABLE_EOF_CHECK, used);
}

bioopt_status json_end_reading(json_reader *json)
{
    json_decref(json->root);
    json->root = NULL;
    return json->status;
}

void json_expect(json_reader *json, bool holds, const char *key, const char *wanted)
{
    if (!holds && json->status == BIOOPT_OK) {
        json->status = FAIL(BIOOPT_ERROR_INPUT, "%s: '%s' must be %s", json->name, key, wanted);
    }
}

bool json_has(const json_node *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    return member && !json_is_null(member);
}

const char *json_get_text(json_reader *json, const json_node *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    json_expect(json, text != NULL, key, "text");
    return text ? text : "";
}

int64_t json_get_int(json_reader *json, const json_node *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    json_expect(json, json_is_integer(member), key, "a whole number");
    return json_integer_value(member);
}

double json_get_real(json_reader *json, const json_node *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    json_expect(json, json_is_number(member), key, "a number");
    return json_number_value(member);
}

bool json_get_flag(json_reader *json, const json_node *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    json_expect(json, json_is_boolean(member), key, "true or false");
    return json_is_true(member);
}

const json_node *json_get_object(json_reader *json, const json_node *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    json_expect(json, json_is_object(member), key, "an object");
    return member;
}

const json_node *json_get_array(json_reader *json, const json_node *object, const char *key,
                                size_t *count)
{
    const json_t *member = json_object_get(object, key);
    json_expect(json, json_is_array(member), key, "a list");
    *count = json_array_size(member);
    return member;
}

void json_get_reals(json_reader *json, const json_node *object, const char *key, double *values,
                    size_t count)
{
    size_t found = 0;
    const json_t *array = json_get_array(json, object, key, &found);
    json_expect(json, found == count, key, "a list of the right length");
    for (size_t i = 0; i < MIN(found, count); i++) {
        json_expect(json, json_is_number(json_array_get(array, i)), key, "a list of numbers");
        values[i] = json_number_value(json_array_get(array, i));
    }
}

size_t json_get_texts(json_reader *json, const json_node *object, const char *key,
                      const char **texts, size_t room)
{
    size_t count = 0;
    const json_t *array = json_get_array(json, object, key, &count);
    for (size_t i = 0; i < MIN(count, room); i++) {
        texts[i] = json_string_value(json_array_get(array, i));
        json_expect(json, texts[i] != NULL, key, "a list of texts");
    }
    return count;
}

const json_node *json_item(const json_node *array, size_t index)
{
    return json_array_get(array, index);
}

const json_node *json_member(const json_node *object, const char *key)
{
    return json_object_get(object, key);
}

const char *json_as_text(const json_node *value)
{
    return json_string_value(value);
}

double json_as_real(const json_node *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

size_t json_length(const json_node *array)
{
    return json_array_size(array);
}

const char *json_next_key(const json_node *object, const char *key)
{
    json_t *members = (json_t *)object; /* jansson's iterators change nothing, but are not const */
    return json_object_iter_key(key ? json_object_iter_next(members, json_object_key_to_iter(key))
                                    : json_object_iter(members));
}
