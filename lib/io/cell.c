#include "io/cell.h"

#include "core/memory.h"
#include "core/text.h"

#include <iconv.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_NAME = 65535, LONGEST_NUMBER = 400 };

/* Whether a spreadsheet would run this text, once any leading apostrophes were gone. */
static bool cell_needs_guard(const char *text)
{
    text += strspn(text, "'");
    return text[0] != '\0' && strchr("=+-@\t\r", text[0]) && text[1] != '\0' &&
           !cell_is_number(text);
}

void output_cell(bioopt_buffer *row, const char *text)
{
    const char *quote = strpbrk(text, "\t\r\n\"") ? "\"" : "";
    buffer_puts(row, quote);
    buffer_puts(row, cell_needs_guard(text) ? "'" : "");
    for (const char *inner; (inner = strchr(text, '"')); text = inner + 1) {
        buffer_append(row, text, (size_t)(inner - text));
        buffer_puts(row, "\"\"");
    }
    buffer_puts(row, text);
    buffer_puts(row, quote);
}

const char *cell_text(const char *cell)
{
    return cell + (cell[0] == '\'' && cell_needs_guard(cell));
}

static bool is_utf8(const char *text, size_t length)
{
    unsigned char bits = 0;
    for (size_t i = 0; i < length; i++) {
        bits |= (unsigned char)text[i];
    }
    if (bits < 0x80) {
        return true;
    }
    iconv_t converter = iconv_open("UTF-8", "UTF-8");
    if ((intptr_t)converter == -1) {
        return false;
    }
    char *next = (char *)text;
    for (const char *before = NULL; length > 0 && next != before;) {
        char scratch[256];
        char *out = scratch;
        size_t room = sizeof scratch;
        before = next;
        iconv(converter, &next, &length, &out, &room);
    }
    iconv_close(converter);
    return length == 0;
}

bioopt_status cell_check_text(const char *name, const char *kind)
{
    return is_utf8(name, strlen(name))
               ? BIOOPT_OK
               : FAIL(BIOOPT_ERROR_INPUT, "a %s name is not UTF-8 text: save the file as UTF-8",
                      kind);
}

bioopt_status cell_check_name(const char *name, const char *kind)
{
    const size_t length = strlen(name);
    if (length == 0) {
        return FAIL(BIOOPT_ERROR_INPUT, "a %s has no name", kind);
    }
    if (cell_is_error(name)) {
        return FAIL(BIOOPT_ERROR_INPUT, "a %s name is '%s', a spreadsheet's error", kind, name);
    }
    if (length > LONGEST_NAME) {
        return FAIL(BIOOPT_ERROR_LIMIT, "a %s name is longer than the limit of %d bytes", kind,
                    LONGEST_NAME);
    }
    return cell_check_text(name, kind);
}

size_t cell_rank(const char *cell, const char *words)
{
    for (size_t rank = 1; *words; rank++) {
        const char *end = strchrnul(words, ' ');
        const char *at = cell;
        while (*(at += strspn(at, " _-.#()")) && words < end && text_lower(*at) == *words) {
            at++;
            words++;
        }
        if (*at == '\0' && words == end) {
            return rank;
        }
        words = end + (*end == ' ');
    }
    return 0;
}

bool cell_is_missing(const char *cell)
{
    static const char spellings[][5] = {"",    "NA",  "N/A",  "n/a",  "#N/A", "<NA>",
                                        "NaN", "nan", "NULL", "null", "?"};
    for (size_t i = 0; i < LENGTH(spellings); i++) {
        if (strcmp(cell, spellings[i]) == 0) {
            return true;
        }
    }
    return false;
}

bool cell_is_error(const char *cell)
{
    return (cell[0] == '#' && cell_rank(cell, "ref! value! name? div/0! num! null! spill!") > 0) ||
           strncmp(cell, "Err:5", 5) == 0; /* LibreOffice's */
}

bool cell_is_total(const char *cell)
{
    return cell_rank(cell, "total totals grandtotal") > 0;
}

/* A number is +-digits * 10^exponent. */
typedef struct {
    bool negative;
    uint64_t digits; /* wraps if there are more than 19 */
    size_t digit_count;
    int64_t exponent;
    int64_t power;     /* as written after the "e" */
    const char *start; /* after the sign */
    const char *mark;  /* NULL if there is none */
    bool doubtful;     /* the mark could be one that groups thousands */
} decimal;

static size_t scan_digits(const char **text, uint64_t *digits)
{
    const char *start = *text;
    const char *at = start;
    uint64_t sum = *digits;
    for (; is_digit(*at); at++) {
        sum = 10 * sum + (uint64_t)(*at - '0');
    }
    *digits = sum;
    *text = at;
    return (size_t)(at - start);
}

/* Tables that are copied from papers have the typographer's minus sign. */
static inline bool scan_sign(const char **text)
{
    if (**text == '\xe2' && strncmp(*text, "\xe2\x88\x92", 3) == 0) {
        *text += 3;
        return true;
    }
    const bool negative = **text == '-';
    *text += negative || **text == '+';
    return negative;
}

static inline bool scan_decimal(const char *text, decimal *number)
{
    *number = (decimal){.negative = scan_sign(&text)};
    number->start = text;
    const bool leading_zero = *text == '0';
    const size_t whole = scan_digits(&text, &number->digits);
    size_t places = 0;
    if (*text == '.' || *text == ',') {
        number->mark = text++;
        places = scan_digits(&text, &number->digits);
        number->doubtful = places == 3 && whole >= 1 && whole <= 3 && !leading_zero && !*text;
    }
    number->digit_count = whole + places;
    number->exponent = -(int64_t)places;
    if (*text == 'e' || *text == 'E') {
        text++;
        const bool negative = scan_sign(&text);
        uint64_t power = 0;
        const size_t count = scan_digits(&text, &power);
        if (count == 0 || count > 9) {
            return false;
        }
        number->power = negative ? -(int64_t)power : (int64_t)power;
        number->exponent += number->power;
    }
    return *text == '\0' && number->digit_count > 0;
}

bool cell_is_number(const char *cell)
{
    decimal number;
    return scan_decimal(cell, &number);
}

/* Powers of ten up to 10^22 are exact, so up to 15 digits give the nearest double, and up to 19
 * give it or a neighbour. Only what is left needs the C library. */
static bool evaluate(const decimal *number, double *value)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->digit_count <= 19 && number->exponent >= -22 && number->exponent <= 22) {
        const double digits = number->negative ? -(double)number->digits : (double)number->digits;
        *value = number->exponent < 0 ? digits / powers[-number->exponent]
                                      : digits * powers[number->exponent];
        return true;
    }
    char copy[LONGEST_NUMBER];
    if (text_format(copy, sizeof copy, "%c%.*se%" PRId64, number->negative ? '-' : '+',
                    (int)MIN(strcspn(number->start, "eE"), sizeof copy), number->start,
                    number->power) >= sizeof copy) {
        return false;
    }
    if (number->mark) {
        copy[1 + (number->mark - number->start)] = '.';
    }
    return text_to_real(copy, value);
}

static bioopt_status explain_non_number(const char *cell)
{
    if (*cell == '\0') {
        return FAIL(BIOOPT_ERROR_INPUT, "the value is missing");
    }
    if (cell_is_missing(cell)) {
        return FAIL(BIOOPT_ERROR_INPUT, "the value is missing ('%s')", cell);
    }
    const char *digits = cell + (*cell == '-');
    const bool grouped = is_digit(*digits) && !digits[strspn(digits, "0123456789.,' \xc2\xa0")];
    return FAIL(BIOOPT_ERROR_INPUT, "'%.60s' is not a number%s", cell,
                grouped ? ": write numbers without thousands separators" : "");
}

static inline void note_style(number_style *style, const decimal *number, const char *cell,
                              size_t line, size_t column)
{
    if (!number->mark) {
        style->largest_whole = MAX(style->largest_whole, number->digits);
        return;
    }
    const int mark = *number->mark == ',' ? MARK_COMMA : MARK_POINT;
    style->marks[mark].proven |= !number->doubtful;
    if (style->marks[mark].line == 0) {
        style->marks[mark].line = line;
        style->marks[mark].column = column;
        text_format(style->marks[mark].example, sizeof style->marks[mark].example, "%s", cell);
    }
}

bioopt_status cell_number(const char *cell, size_t line, size_t column, number_style *style,
                          double *value)
{
    decimal number;
    if (!scan_decimal(cell, &number)) {
        return explain_non_number(cell);
    }
    note_style(style, &number, cell, line, column);
    if (!evaluate(&number, value)) {
        return FAIL(BIOOPT_ERROR_INPUT, "'%.60s' is too large a number", cell);
    }
    return BIOOPT_OK;
}

bioopt_status number_style_check(const number_style *style, char separator, const char *name)
{
    int trusted = separator == ';' ? MARK_COMMA : MARK_POINT;
    if (style->marks[MARK_POINT].proven != style->marks[MARK_COMMA].proven) {
        trusted = style->marks[MARK_POINT].proven ? MARK_POINT : MARK_COMMA;
    }
    const int other = trusted == MARK_POINT ? MARK_COMMA : MARK_POINT;
    const bool may_group =
        !style->marks[trusted].proven && style->largest_whole > 0 && style->largest_whole < 1000;
    const int suspect = style->marks[other].line == 0 && may_group ? trusted : other;
    if (style->marks[suspect].line == 0) {
        return BIOOPT_OK;
    }
    return FAIL(
        BIOOPT_ERROR_INPUT,
        "%s:%zu: column %zu: '%s' is ambiguous: its %s may mark decimals or thousands. "
        "Use one decimal mark and no thousands separators; a fourth decimal place settles it",
        name, style->marks[suspect].line, style->marks[suspect].column + 1,
        style->marks[suspect].example, suspect == MARK_COMMA ? "comma" : "point");
}
