/* Reads any rows of either kind of matrix, as the numbers in them that are not 0. */
#pragma once

#include "kmer/matrix.h"
#include "kmer/storage/volume.h"

typedef struct {
    uint32_t column;
    float value;
} row_cell;

typedef struct {
    kmer key; /* the k-mer; in a table, the row's number */
    size_t count;
    row_cell *cells;
} sparse_row;

/* One thread's place in a matrix. A zeroed one is closed. */
typedef struct {
    const bioopt_matrix *matrix;
    sparse_row row; /* the last that was read */
    volume_cursor rows;
    kmer_cell *counts;
} row_scanner;

CHECKED bioopt_status scanner_open(row_scanner *scanner, const bioopt_matrix *matrix);
void scanner_close(row_scanner *scanner);

/* Rising rows are the fastest: any other costs part of a block of k-mers. */
CHECKED bioopt_status scanner_read(row_scanner *scanner, size_t row);

/* Gives the number of the first k-mer that is not below `key`, or the number of rows. */
CHECKED bioopt_status scanner_find(row_scanner *scanner, kmer key, size_t *row);
