/* JSON, through jansson. Writer and reader both remember their first failure and ignore what
 * follows, so that their users read as a plain list of fields and check once, at the end. */
#pragma once

#include "core/names.h"
#include "core/options.h"
#include "io/source.h"

enum { JSON_DEEPEST = 8 };

/* Significant digits of real numbers: enough to read, or enough to get the same double back. */
enum { JSON_READABLE = 10, JSON_EXACT = 17 };

typedef struct json_t json_node;

typedef struct json_writer {
    json_node *open[JSON_DEEPEST]; /* the root object, and what is open inside it */
    size_t depth;
    bioopt_status status;
} json_writer;

/* Opens the root object. Every writer must reach json_end_writing(). */
json_writer json_begin_writing(void);

/* Each adds to the innermost open object or, with a NULL key, array. NULL text and NaN are null. */
void json_put_text(json_writer *json, const char *key, const char *text);
void json_put_int(json_writer *json, const char *key, int64_t value);
void json_put_count(json_writer *json, const char *key, uint64_t value);
void json_put_real(json_writer *json, const char *key, double value);
void json_put_reals(json_writer *json, const char *key, const double *values, size_t count);
void json_put_flag(json_writer *json, const char *key, bool value);
void json_put_names(json_writer *json, const char *key, const name_list *names);
void json_put_option(json_writer *json, option_value value);
void json_put_options(json_writer *json, const char *key, const bioopt_options *options);
void json_open_object(json_writer *json, const char *key);
void json_open_array(json_writer *json, const char *key);
void json_close(json_writer *json);

/* What it takes to repeat a result: the version, and the seed and options if there are any. */
void json_put_origin(json_writer *json, const bioopt_options *options);

/* Fails the writer with `status`, if that is a failure and the first. */
void json_fail(json_writer *json, bioopt_status status);

/* Appends the document and a newline to `text`, and frees the writer. */
CHECKED bioopt_status json_end_writing(json_writer *json, int digits, bioopt_buffer *text);

/* Appends a string in quotes, for those who write so much that they cannot wait for a tree. `text`
 * is UTF-8. */
CHECKED bioopt_status json_quote(const char *text, bioopt_buffer *out);

typedef struct {
    json_node *root;
    const char *name;
    bioopt_status status;
} json_reader;

/* Every reader must reach json_end_reading(), which frees it and gives its status. */
json_reader json_begin_reading(source from);
CHECKED bioopt_status json_end_reading(json_reader *json);

/* Reads the object that starts `bytes`, which are from `line` of the source on. `used` says where
 * it ended, or where it went wrong. */
json_reader json_begin_part(source bytes, size_t line, size_t *used);

/* Whether `object` has this member, and it is not null. */
bool json_has(const json_node *object, const char *key);

/* Each gives a member of `object`. One that is missing or of another type fails the reader, and
 * gives an empty value. Text lasts until the reading ends. */
const char *json_get_text(json_reader *json, const json_node *object, const char *key);
int64_t json_get_int(json_reader *json, const json_node *object, const char *key);
double json_get_real(json_reader *json, const json_node *object, const char *key);
bool json_get_flag(json_reader *json, const json_node *object, const char *key);
const json_node *json_get_object(json_reader *json, const json_node *object, const char *key);
const json_node *json_get_array(json_reader *json, const json_node *object, const char *key,
                                size_t *count);
void json_get_reals(json_reader *json, const json_node *object, const char *key, double *values,
                    size_t count);

/* Gives the length of a list of texts, and the first `room` of them. */
size_t json_get_texts(json_reader *json, const json_node *object, const char *key,
                      const char **texts, size_t room);

const json_node *json_item(const json_node *array, size_t index);

/* The key after one that this function gave, or the first after NULL. NULL follows the last. */
const char *json_next_key(const json_node *object, const char *key);

/* For a value that may be of several types. They give NULL, NULL, NaN and 0 for the wrong one. */
const json_node *json_member(const json_node *object, const char *key);
const char *json_as_text(const json_node *value);
double json_as_real(const json_node *value);
size_t json_length(const json_node *array);

/* Fails the reader with "NAME: 'KEY' must be WANTED", unless `holds`. */
void json_expect(json_reader *json, bool holds, const char *key, const char *wanted);
