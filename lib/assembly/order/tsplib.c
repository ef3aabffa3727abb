/* TSPLIB's TSP and ATSP files (Reinelt 1991): lines of "KEY: value", and then sections of numbers
 * that may break into lines anywhere. */
#include "assembly/order/scores.h"

#include "core/memory.h"
#include "core/text.h"
#include "io/cell.h"
#include "io/lines.h"

#include <math.h>

enum { LONGEST_LINE_MB = 256, LONGEST_WORD = 64 };

typedef struct {
    double at[3];
    bool is_given;
} city;

static double nearest_whole(double value)
{
    return floor(value + 0.5);
}

static double squared_distance(const double *a, const double *b)
{
    const double x = a[0] - b[0];
    const double y = a[1] - b[1];
    const double z = a[2] - b[2];
    return x * x + y * y + z * z;
}

static double euclidean(const double *a, const double *b)
{
    return nearest_whole(sqrt(squared_distance(a, b)));
}

static double rounded_up(const double *a, const double *b)
{
    return ceil(sqrt(squared_distance(a, b)));
}

static double pseudo_euclidean(const double *a, const double *b)
{
    return ceil(sqrt(squared_distance(a, b) / 10));
}

static double manhattan(const double *a, const double *b)
{
    return nearest_whole(fabs(a[0] - b[0]) + fabs(a[1] - b[1]) + fabs(a[2] - b[2]));
}

static double longest_side(const double *a, const double *b)
{
    return nearest_whole(fmax(fabs(a[0] - b[0]), fmax(fabs(a[1] - b[1]), fabs(a[2] - b[2]))));
}

/* From degrees, with minutes after the point. The published optima rest on this short pi. */
static double radians(double angle)
{
    const double degrees = trunc(angle);
    return 3.141592 * (degrees + 5 * (angle - degrees) / 3) / 180;
}

static double geographical(const double *a, const double *b)
{
    const double earth_radius = 6378.388;
    const double across = cos(radians(a[1]) - radians(b[1]));
    const double apart = cos(radians(a[0]) - radians(b[0]));
    const double summed = cos(radians(a[0]) + radians(b[0]));
    return floor(earth_radius * acos(fmin(((1 + across) * apart - (1 - across) * summed) / 2, 1)) +
                 1);
}

typedef struct {
    const char *name;
    size_t axes;
    double (*distance)(const double *a, const double *b);
} weight_type;

static const weight_type weight_types[] = {
    {"EXPLICIT", 0, NULL},      {"EUC_2D", 2, euclidean},     {"EUC_3D", 3, euclidean},
    {"CEIL_2D", 2, rounded_up}, {"ATT", 2, pseudo_euclidean}, {"MAN_2D", 2, manhattan},
    {"MAN_3D", 3, manhattan},   {"MAX_2D", 2, longest_side},  {"MAX_3D", 3, longest_side},
    {"GEO", 2, geographical},
};

/* The parts of each row that are listed. One triangle by columns is the other by rows. */
typedef struct {
    const char *name;
    bool below;
    bool diagonal;
    bool above;
} weight_format;

static const weight_format weight_formats[] = {
    {"FULL_MATRIX", true, true, true},     {"FUNCTION", true, true, true},
    {"UPPER_ROW", false, false, true},     {"LOWER_COL", false, false, true},
    {"LOWER_ROW", true, false, false},     {"UPPER_COL", true, false, false},
    {"UPPER_DIAG_ROW", false, true, true}, {"LOWER_DIAG_COL", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false}, {"UPPER_DIAG_COL", true, true, false},
};

typedef struct {
    line_reader lines;
    text_line rest;          /* of the present line; its text is NULL at the end of the file */
    char word[LONGEST_WORD]; /* the last one read; empty at the end */
    const weight_type *type;
    const weight_format *format;
    city *cities;
    score_matrix *matrix;
    bool has_weights;
} tsplib_file;

static bool parts_words(char letter)
{
    return letter == ' ' || letter == '\t' || letter == ':';
}

/* The next word of the present line, which is empty if there is none. */
static void take_word(tsplib_file *file)
{
    text_line *rest = &file->rest;
    size_t size = 0;
    for (; rest->length > 0 && (size == 0 || !parts_words(*rest->text));
         rest->text++, rest->length--) {
        if (!parts_words(*rest->text) && size + 1 < LONGEST_WORD) {
            file->word[size++] = *rest->text;
        }
    }
    file->word[size] = '\0';
}

static bioopt_status next_word(tsplib_file *file)
{
    for (take_word(file); !file->word[0] && file->rest.text; take_word(file)) {
        TRY(lines_next(&file->lines, &file->rest));
    }
    return BIOOPT_OK;
}

static bioopt_status blame(const tsplib_file *file, bioopt_status status)
{
    return blame_line(stream_name(file->lines.input), file->lines.number, status);
}

#define REFUSE(file, ...) blame(file, FAIL(BIOOPT_ERROR_INPUT, __VA_ARGS__))

static bioopt_status next_number(tsplib_file *file, double *value)
{
    TRY(next_word(file));
    if (!file->word[0] || text_same_name(file->word, "EOF")) {
        return REFUSE(file, "there are too few numbers for DIMENSION %zu", file->matrix->count);
    }
    number_style style = {0};
    TRY(blame(file, cell_number(file->word, 1, 0, &style, value)));
    return style.marks[MARK_COMMA].line == 0
               ? BIOOPT_OK
               : REFUSE(file, "'%s' has a comma, which TSPLIB's numbers do not", file->word);
}

static bioopt_status read_weights(tsplib_file *file)
{
    const weight_format *format = file->format;
    const size_t count = file->matrix->count;
    double *scores = file->matrix->scores;
    for (size_t row = 0; row < count; row++) {
        const size_t end = format->above ? count : row + format->diagonal;
        for (size_t column = format->below ? 0 : row + !format->diagonal; column < end; column++) {
            TRY(next_number(file, &scores[row * count + column]));
            if (format->above != format->below) {
                scores[column * count + row] = scores[row * count + column];
            }
        }
        scores[row * count + row] = 0;
    }
    return BIOOPT_OK;
}

static bioopt_status read_city(tsplib_file *file)
{
    double number = 0;
    TRY(next_number(file, &number));
    if (number < 1 || number > (double)file->matrix->count || number != floor(number) ||
        file->cities[(size_t)number - 1].is_given) {
        return REFUSE(file, "'%s' is not a new node from 1 to %zu", file->word,
                      file->matrix->count);
    }
    city *place = &file->cities[(size_t)number - 1];
    place->is_given = true;
    for (size_t axis = 0; axis < file->type->axes; axis++) {
        TRY(next_number(file, &place->at[axis]));
    }
    return BIOOPT_OK;
}

static bioopt_status read_cities(tsplib_file *file)
{
    const size_t count = file->matrix->count;
    double *scores = file->matrix->scores;
    TRY(ALLOC(file->cities, count));
    for (size_t i = 0; i < count; i++) {
        TRY(read_city(file));
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < a; b++) {
            scores[a * count + b] = scores[b * count + a] =
                file->type->distance(file->cities[a].at, file->cities[b].at);
        }
    }
    return BIOOPT_OK;
}

/* Ends at the first word after the section. */
static bioopt_status read_section(tsplib_file *file)
{
    if (file->matrix->count == 0) {
        return REFUSE(file, "DIMENSION must come before %s", file->word);
    }
    TRY(file->type->distance ? read_cities(file) : read_weights(file));
    file->has_weights = true;
    TRY(next_word(file));
    return cell_is_number(file->word)
               ? REFUSE(file, "there are too many numbers for DIMENSION %zu", file->matrix->count)
               : BIOOPT_OK;
}

static bioopt_status read_dimension(tsplib_file *file)
{
    int64_t count = 0;
    take_word(file);
    if (!text_to_int(file->word, &count) || count < 1 || file->matrix->count > 0) {
        return REFUSE(file, "there must be one DIMENSION, a whole number above 0");
    }
    return scores_allocate(file->matrix, (size_t)count, stream_name(file->lines.input));
}

static bioopt_status read_type(tsplib_file *file)
{
    take_word(file);
    return text_same_name(file->word, "TSP") || text_same_name(file->word, "ATSP")
               ? BIOOPT_OK
               : REFUSE(file, "TYPE is '%s'; only TSP and ATSP can be solved", file->word);
}

static bioopt_status read_weight_type(tsplib_file *file)
{
    take_word(file);
    for (size_t i = 0; i < LENGTH(weight_types); i++) {
        if (text_same_name(file->word, weight_types[i].name)) {
            file->type = &weight_types[i];
            return BIOOPT_OK;
        }
    }
    return REFUSE(file, "EDGE_WEIGHT_TYPE '%s' is not supported", file->word);
}

static bioopt_status read_weight_format(tsplib_file *file)
{
    take_word(file);
    for (size_t i = 0; i < LENGTH(weight_formats); i++) {
        if (text_same_name(file->word, weight_formats[i].name)) {
            file->format = &weight_formats[i];
            return BIOOPT_OK;
        }
    }
    return REFUSE(file, "there is no EDGE_WEIGHT_FORMAT '%s'", file->word);
}

static bioopt_status refuse_fixed_edges(tsplib_file *file)
{
    return REFUSE(file, "fixed edges are not supported");
}

/* Lines that start with any other word are passed over. */
static const struct {
    const char *name;
    bioopt_status (*read)(tsplib_file *file);
} keywords[] = {
    {"TYPE", read_type},
    {"DIMENSION", read_dimension},
    {"EDGE_WEIGHT_TYPE", read_weight_type},
    {"EDGE_WEIGHT_FORMAT", read_weight_format},
    {"FIXED_EDGES_SECTION", refuse_fixed_edges},
};

static const char *wanted_section(const tsplib_file *file)
{
    return file->type->distance ? "NODE_COORD_SECTION" : "EDGE_WEIGHT_SECTION";
}

static bioopt_status read_entry(tsplib_file *file)
{
    if (!file->has_weights && text_same_name(file->word, wanted_section(file))) {
        TRY(read_section(file));
    }
    for (size_t i = 0; i < LENGTH(keywords); i++) {
        if (text_same_name(file->word, keywords[i].name)) {
            return keywords[i].read(file);
        }
    }
    return BIOOPT_OK;
}

static bioopt_status read_entries(tsplib_file *file)
{
    TRY(lines_next(&file->lines, &file->rest));
    TRY(next_word(file));
    while (file->word[0] && !text_same_name(file->word, "EOF")) {
        TRY(read_entry(file));
        file->rest.length = 0;
        TRY(next_word(file));
    }
    return file->has_weights ? BIOOPT_OK
                             : FAIL(BIOOPT_ERROR_INPUT, "%s: there is no %s",
                                    stream_name(file->lines.input), wanted_section(file));
}

bioopt_status tsplib_read(stream *input, score_matrix *matrix)
{
    tsplib_file file = {.type = weight_types, .format = weight_formats, .matrix = matrix};
    bioopt_status status = lines_open(&file.lines, input, LONGEST_LINE_MB);
    if (status == BIOOPT_OK) {
        status = read_entries(&file);
    }
    lines_clear(&file.lines);
    memory_free(file.cities);
    return status;
}

bool tsplib_recognise(const stream *input)
{
    size_t size = 0;
    const char *bytes = stream_peek(input, &size);
    const size_t mark = size >= 3 ? byte_order_mark_size(bytes) : 0;
    bool is_tsplib = false;
    for (size_t at = mark; at < size && !is_tsplib; at++) {
        if (at == mark || bytes[at - 1] == '\n' || bytes[at - 1] == '\r') {
            tsplib_file file = {.rest = {(char *)bytes + at, size - at}};
            take_word(&file);
            is_tsplib = text_same_name(file.word, "DIMENSION") ||
                        text_same_name(file.word, "EDGE_WEIGHT_TYPE");
        }
    }
    return is_tsplib;
}
