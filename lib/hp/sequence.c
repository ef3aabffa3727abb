#include "hp/sequence.h"

#include "core/memory.h"
#include "core/text.h"

#include <bioopt/hp.h>

#include <limits.h>

enum { DEEPEST_BRACKETS = 16 };

typedef struct {
    const char *text;
    const char *at;
    const contact_table *table;
    char residues[UCHAR_MAX + 1]; /* the table's letter for each byte, or 0 */
    bioopt_buffer *chain;
    size_t depth;
    struct {
        const char *at;
        size_t start; /* in the chain */
    } open[DEEPEST_BRACKETS];
} parser;

static bool is_among(char letter, const char *letters)
{
    while (*letters && text_lower(*letters) != text_lower(letter)) {
        letters++;
    }
    return *letters != '\0';
}

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static bool is_amino_acid(char letter)
{
    return is_among(letter, "ACDEFGHIKLMNPQRSTVWY");
}

static bioopt_status refuse(const char *what, const char *text, const char *at, const char *why)
{
    const size_t position = (size_t)(at - text) + 1;
    if (*at < ' ' || *at > '~') {
        return FAIL(BIOOPT_ERROR_INPUT, "%s: byte 0x%02X at position %zu %s", what,
                    (unsigned char)*at, position, why);
    }
    return FAIL(BIOOPT_ERROR_INPUT, "%s: '%c' at position %zu %s", what, *at, position, why);
}

static bioopt_status refuse_here(const parser *self, const char *why)
{
    return refuse("sequence", self->text, self->at, why);
}

static bioopt_status append(bioopt_buffer *chain, char residue)
{
    if (chain->size == BIOOPT_HP_MAX_LENGTH) {
        return FAIL(BIOOPT_ERROR_LIMIT, "sequence: a chain may have at most %d residues",
                    BIOOPT_HP_MAX_LENGTH);
    }
    buffer_append(chain, &residue, 1);
    return buffer_status(chain);
}

/* Reads the count, if there is one, of what the chain holds from `start` on. */
static bioopt_status repeat(parser *self, size_t start)
{
    if (*self->at == '0') {
        return refuse_here(self, "cannot start a count");
    }
    size_t count = !is_digit(*self->at);
    for (; is_digit(*self->at); self->at++) {
        count = MIN(10 * count + (size_t)(*self->at - '0'), BIOOPT_HP_MAX_LENGTH + 1);
    }
    const size_t more = (count - 1) * (self->chain->size - start);
    for (size_t i = 0; i < more; i++) {
        TRY(append(self->chain, self->chain->bytes[start + i]));
    }
    return BIOOPT_OK;
}

static bioopt_status open_bracket(parser *self)
{
    if (self->depth == DEEPEST_BRACKETS) {
        return refuse_here(self, "is nested too deeply");
    }
    self->open[self->depth].at = self->at++;
    self->open[self->depth++].start = self->chain->size;
    return BIOOPT_OK;
}

static bioopt_status close_bracket(parser *self)
{
    if (self->depth == 0) {
        return refuse_here(self, "closes no bracket");
    }
    self->at++;
    return repeat(self, self->open[--self->depth].start);
}

static bool has_only_h_and_p(const contact_table *table)
{
    return table->kinds == 2 && is_among('H', table->letters) && is_among('P', table->letters);
}

static bioopt_status refuse_letter(const parser *self)
{
    if (is_digit(*self->at)) {
        return refuse_here(self, "must directly follow the letter or bracket that it repeats");
    }
    if (has_only_h_and_p(self->table)) {
        return refuse_here(self, is_amino_acid(*self->at)
                                     ? "is not H or P; for amino acids, set the option hydrophobic "
                                       "to those that count as H, such as ACFILMVWY"
                                     : "is not H or P");
    }
    char why[80];
    text_format(why, sizeof why, "is not one of the letters that have energies, %s",
                self->table->letters);
    return refuse_here(self, why);
}

static bioopt_status read_residue(parser *self)
{
    const char residue = self->residues[(unsigned char)*self->at];
    if (!residue) {
        return refuse_letter(self);
    }
    self->at++;
    TRY(append(self->chain, residue));
    return repeat(self, self->chain->size - 1);
}

static bioopt_status read_letters(parser *self)
{
    for (const char *letter = self->table->letters; *letter; letter++) {
        self->residues[(unsigned char)*letter] = *letter;
        self->residues[(unsigned char)text_lower(*letter)] = *letter;
    }
    while (*self->at) {
        if (is_space(*self->at)) {
            self->at++;
        } else if (*self->at == '(') {
            TRY(open_bracket(self));
        } else {
            TRY(*self->at == ')' ? close_bracket(self) : read_residue(self));
        }
    }
    if (self->depth == 0) {
        return BIOOPT_OK;
    }
    self->at = self->open[self->depth - 1].at;
    return refuse_here(self, "is never closed");
}

/* Leaves `at` on the letter that it refuses. */
static bioopt_status check_amino_acids(const char *what, const char **at)
{
    for (const char *text = *at; **at; ++*at) {
        if (!is_space(**at) && !is_amino_acid(**at)) {
            return refuse(what, text, *at, "is not one of the 20 amino acids");
        }
    }
    return BIOOPT_OK;
}

static bioopt_status read_amino_acids(parser *self, const char *hydrophobic)
{
    if (check_amino_acids("option hydrophobic", &(const char *){hydrophobic}) != BIOOPT_OK) {
        return BIOOPT_ERROR_OPTION;
    }
    TRY(check_amino_acids("sequence", &self->at));
    for (const char *at = self->text; *at; at++) {
        if (!is_space(*at)) {
            TRY(append(self->chain, is_among(*at, hydrophobic) ? 'H' : 'P'));
        }
    }
    return BIOOPT_OK;
}

bioopt_status sequence_parse(const char *text, const contact_table *table, const char *hydrophobic,
                             bioopt_buffer *chain, size_t *fault)
{
    if (hydrophobic && !has_only_h_and_p(table)) {
        return FAIL(BIOOPT_ERROR_OPTION,
                    "option hydrophobic makes a chain of H and P, but the energies are of %s",
                    table->letters);
    }
    parser reader = {.text = text, .at = text, .table = table, .chain = chain};
    const bioopt_status status =
        hydrophobic ? read_amino_acids(&reader, hydrophobic) : read_letters(&reader);
    if (status == BIOOPT_ERROR_INPUT) {
        GIVE(fault, (size_t)(reader.at - text));
    }
    TRY(status);
    return chain->size > 0 ? BIOOPT_OK : FAIL(BIOOPT_ERROR_INPUT, "sequence: it has no residues");
}
