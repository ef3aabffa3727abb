#include "hp/folding/pdb.h"

#include "core/memory.h"
#include "core/text.h"
#include "hp/contacts.h"
#include "hp/picture.h"

#include <math.h>
#include <string.h>

/* What the fixed columns can hold. As other programs do, we number residues from 0 again past that,
 * let a model's number grow to the left, and give a far coordinate fewer decimals. */
enum { LINE_WIDTH = 80, LARGEST_NUMBER = 9999, LOWEST_COORDINATE = -999 };

static const double bond_length = 3.8;

static void put_line(bioopt_buffer *text, const char *format, ...) PRINTF_LIKE(2);

/* Cuts the line to its width, and keeps it to printable ASCII. */
static void put_line(bioopt_buffer *text, const char *format, ...)
{
    char line[LINE_WIDTH + 1];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *at = line; *at; at++) {
        *at = (char)(*at >= ' ' && *at <= '~' ? *at : '?');
    }
    buffer_printf(text, "%-*s\n", LINE_WIDTH, line);
}

/* Viewers colour by residue, so each of the classes H, P, N and X is written as a typical member.
 * The letters of any other table are taken for amino acids. */
static const char *residue_name(const contact_table *contacts, size_t kind)
{
    const char letter = contacts->letters[kind];
    if (strspn(contacts->letters, "HPNX") < contacts->kinds) {
        return amino_acid_name(letter);
    }
    if (letter == 'P' && strchr(contacts->letters, 'X')) {
        return "LYS"; /* positive rather than polar */
    }
    return letter == 'H' ? "LEU" : letter == 'N' ? "ASP" : "SER";
}

static double angstroms(const lattice *grid, const int32_t *coordinates, size_t residue,
                        size_t axis)
{
    double position[MAX_DIMENSIONS] = {0};
    lattice_position(grid, coordinates + residue * grid->dimensions, position);
    return bond_length * position[axis];
}

/* The first residue stays at the origin unless the minus signs would not fit. */
static double find_shift(const lattice_chain *chain, const int32_t *coordinates, size_t axis)
{
    double low = 0;
    for (size_t i = 0; i < chain->length; i++) {
        low = fmin(low, angstroms(chain->grid, coordinates, i, axis));
    }
    return fmax(0, ceil(LOWEST_COORDINATE - low));
}

static int decimals_of(double coordinate)
{
    return coordinate <= LARGEST_NUMBER ? 3 : 2;
}

static size_t residue_number(size_t place)
{
    return place % (LARGEST_NUMBER + 1);
}

static void put_atoms(const pdb_model *model, int32_t *coordinates, bioopt_buffer *text)
{
    const lattice_chain *chain = model->chain;
    fold_coordinates(chain, model->directions, coordinates);
    double shifts[MAX_DIMENSIONS];
    for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
        shifts[axis] = find_shift(chain, coordinates, axis);
    }
    const char *name = NULL;
    for (size_t i = 0; i < chain->length; i++) {
        double at[MAX_DIMENSIONS];
        for (size_t axis = 0; axis < MAX_DIMENSIONS; axis++) {
            at[axis] = angstroms(chain->grid, coordinates, i, axis) + shifts[axis];
        }
        name = residue_name(chain->contacts, chain->kinds[i]);
        put_line(text, "ATOM  %5zu  CA  %s A%4zu    %8.*f%8.*f%8.*f  1.00  0.00           C", i + 1,
                 name, residue_number(i + 1), decimals_of(at[0]), at[0], decimals_of(at[1]), at[1],
                 decimals_of(at[2]), at[2]);
    }
    put_line(text, "TER   %5zu      %s A%4zu", chain->length + 1, name,
             residue_number(chain->length));
}

static bioopt_status put_remarks(const pdb_model *model, size_t number, bioopt_buffer *text)
{
    const lattice_chain *chain = model->chain;
    int32_t energy = 0;
    TRY(chain_energy(chain, model->directions, &energy));
    put_line(text, "REMARK 999 MODEL %zu: %s lattice, energy %.10g", number, chain->grid->name,
             (double)energy / chain->contacts->scale);
    if (model->name) {
        put_line(text, "REMARK 999 MODEL %zu: %s", number, model->name);
    }
    return BIOOPT_OK;
}

/* Each model numbers its atoms from 1, so the bonds of the longest serve them all. */
static void put_bonds(size_t atoms, bioopt_buffer *text)
{
    for (size_t atom = 1; atom <= atoms && atoms > 1; atom++) {
        if (atom == 1 || atom == atoms) {
            put_line(text, "CONECT%5zu%5zu", atom, atom == 1 ? 2 : atom - 1);
        } else {
            put_line(text, "CONECT%5zu%5zu%5zu", atom, atom - 1, atom + 1);
        }
    }
}

static bioopt_status put_models(const pdb_model *models, size_t count, int32_t *coordinates,
                                bioopt_buffer *text)
{
    for (size_t i = 0; i < count; i++) {
        TRY(put_remarks(&models[i], i + 1, text));
    }
    for (size_t i = 0; i < count; i++) {
        put_line(text, "MODEL %8zu", i + 1);
        put_atoms(&models[i], coordinates, text);
        put_line(text, "ENDMDL");
    }
    return BIOOPT_OK;
}

bioopt_status pdb_write(const pdb_model *models, size_t count, bioopt_buffer *text)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        longest = MAX(longest, models[i].chain->length);
    }
    int32_t *coordinates = NULL;
    TRY(ALLOC(coordinates, longest * MAX_DIMENSIONS));
    const bioopt_status status = put_models(models, count, coordinates, text);
    memory_free(coordinates);
    TRY(status);
    put_bonds(longest, text);
    put_line(text, "END");
    return buffer_status(text);
}
