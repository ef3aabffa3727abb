#include "gecko/result/row.h"

void row_add(bioopt_buffer *row, const char *prefix, const char *text)
{
    bioopt_buffer cell = {0};
    buffer_puts(&cell, prefix);
    buffer_puts(&cell, text);
    buffer_puts(row, "\t");
    output_cell(row, cell.failed ? "" : cell.bytes);
    row->failed |= cell.failed;
    buffer_clear(&cell);
}
