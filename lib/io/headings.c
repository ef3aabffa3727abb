#include "io/headings.h"

#include "core/text.h"
#include "io/cell.h"

#include <bioopt/sheet.h>

#include <string.h>

/* For cell_rank(), best first. */
static const char *const names[ROLE_NONE] = {
    [ROLE_SAMPLE] = "sample sampleid samplename samples",
    [ROLE_CLASS] = "class label classlabel classes labels condition phenotype diagnosis subtype",
    [ROLE_GROUP] = "group patient patientid subject subjectid donor donorid individual participant",
    [ROLE_BATCH] = "batch batchid",
    [ROLE_SPLIT] = "split",
    [ROLE_LIBRARY_SIZE] = "librarysize libsize",
    [ROLE_READS] = "reads file files path fastq fq fasta bam cram",
    [ROLE_FIRST_MATES] = "r1 read1 reads1 fastq1 fq1",
    [ROLE_SECOND_MATES] = "r2 read2 reads2 fastq2 fq2",
};

/* These have no role, but show that their row is the header. */
static const char other_headings[] = "id name run type status";

/* A further column of files adds a suffix to the heading, as in "r1_2" and "r1.1". */
column_role heading_role(const char *heading)
{
    for (column_role role = 0; role < ROLE_NONE; role++) {
        if (cell_rank(heading, names[role])) {
            return role;
        }
    }
    char stem[16];
    size_t length = strlen(heading);
    while (length > 0 && strchr("0123456789", heading[length - 1])) {
        length--;
    }
    if (length == 0 || length >= sizeof stem) {
        return ROLE_NONE;
    }
    text_format(stem, sizeof stem, "%.*s", (int)length, heading);
    for (column_role role = ROLE_READS; role < ROLE_NONE; role++) {
        if (cell_rank(stem, names[role])) {
            return role;
        }
    }
    return ROLE_NONE;
}

size_t headings_find_row(first_rows preview)
{
    size_t best = preview.count;
    size_t best_score = 0;
    for (size_t i = 0; i < preview.count; i++) {
        const text_row *row = &preview.rows[i];
        size_t score = 0;
        for (size_t column = 0; column < row->width; column++) {
            const column_role role = heading_role(row_cell(row, column));
            /* "R1" or "file3" alone is as likely to be a sample's name. */
            const bool telling =
                role < ROLE_READS || cell_rank(row_cell(row, column), other_headings);
            score += telling ? 2 : role < ROLE_NONE;
        }
        if (score >= 2 && score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

size_t heading_rank(const char *heading, column_role role)
{
    return cell_rank(heading, names[role]);
}

/* Which of two synonyms of "class" is meant is not for us to guess. */
bioopt_status headings_choose(const char *const *headings, size_t count, column_role role,
                              size_t *chosen)
{
    size_t best_rank = SIZE_MAX;
    *chosen = NO_COLUMN;
    for (size_t i = 0; i < count; i++) {
        const size_t rank = heading_rank(headings[i], role);
        if (rank > 0 && rank < best_rank) {
            best_rank = rank;
            *chosen = i;
        }
    }
    for (size_t i = 0; *chosen != NO_COLUMN && i < count; i++) {
        const size_t rank = heading_rank(headings[i], role);
        if (i != *chosen && rank > 0 &&
            (rank == best_rank || (role == ROLE_CLASS && best_rank > 1))) {
            return FAIL(
                BIOOPT_ERROR_INPUT,
                "both '%s' and '%s' could be the column '%.*s': give that name to one alone",
                headings[*chosen], headings[i], (int)strcspn(names[role], " "), names[role]);
        }
    }
    return BIOOPT_OK;
}

bioopt_status bioopt_sheet_find_column(const char *const *headings, size_t count,
                                       const char *column, size_t *index)
{
    REQUIRE((headings || count == 0) && column && index && heading_role(column) < ROLE_READS);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(headings[i]);
    }
    TRY(headings_choose(headings, count, heading_role(column), index));
    *index = *index == NO_COLUMN ? count : *index;
    return BIOOPT_OK;
}
